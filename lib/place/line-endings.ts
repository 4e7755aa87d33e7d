// Git rewrites the line ends of text at a checkout. That is nobody's edit.

/** Bytes as a string that gives the same bytes back, whatever their encoding. Undefined for what Git takes as binary. */
export function bytesAsText(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}

export const textAsBytes = (text: string): Buffer => Buffer.from(text, "latin1");

export const withLineEnds = (text: string, end: "\n" | "\r\n"): string => text.replace(/\r?\n/g, end);
