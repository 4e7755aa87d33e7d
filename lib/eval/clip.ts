/// <reference lib="es2024.string" />

/** Keeps both ends of a long text, and never half a character, which an API would refuse. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most / 2)}[${text.length - most} characters left out]${text.slice(-most / 2)}`.toWellFormed();
}
