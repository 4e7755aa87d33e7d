const NEWLINE = 0x0a;

/** Cuts a stream into lines, in memory that is bounded by the longest one allowed. */
export class LineSplitter {
  readonly #maxBytes: number;
  readonly #onLine: (line: string) => void;
  #pieces: Buffer[] = [];
  #bytes = 0;

  constructor(maxBytes: number, onLine: (line: string) => void) {
    this.#maxBytes = maxBytes;
    this.#onLine = onLine;
  }

  /** False once a line is too long. Nothing more is passed on after that. */
  add(chunk: Buffer): boolean {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, end === -1 ? chunk.length : end);
      this.#bytes += piece.length;
      if (this.#bytes > this.#maxBytes) return false;
      this.#pieces.push(piece);
      if (end !== -1) this.flush();
      start += piece.length + 1;
    }
    return true;
  }

  /** Passes on the line so far, unless it is empty. */
  flush(): void {
    if (this.#bytes > this.#maxBytes) return;
    const line = Buffer.concat(this.#pieces).toString().trimEnd();
    [this.#pieces, this.#bytes] = [[], 0];
    if (line) this.#onLine(line);
  }
}
