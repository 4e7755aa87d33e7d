const TAB = 9;
const SPACE = 32;
const RETURN = 13;

/** A cursor that walks a text line by line, and counts columns as Markdown does. It is reused, since lines are many. */
export class MarkdownLine {
  readonly text: string;
  start = 0;
  /** Before the line end, and before its carriage return. */
  end = 0;
  next: number;
  /** The first character that is neither blank nor consumed. */
  at = 0;
  /** The column of `at`. */
  column = 0;
  /** The column up to which containers have claimed the line. */
  margin = 0;

  constructor(text: string, from: number) {
    this.text = text;
    this.next = from;
  }

  get indent(): number {
    return this.column - this.margin;
  }

  get blank(): boolean {
    return this.at >= this.end;
  }

  advance(): boolean {
    const { text, next } = this;
    if (next >= text.length) return false;
    const feed = text.indexOf("\n", next);
    const end = feed === -1 ? text.length : feed;
    this.start = this.at = next;
    this.end = end > next && text.charCodeAt(end - 1) === RETURN ? end - 1 : end;
    this.next = feed === -1 ? end : feed + 1;
    this.column = 0;
    this.consume(0);
    return true;
  }

  /** Takes a marker of `length` characters, and moves past the blanks after it. */
  consume(length: number): void {
    this.at += length;
    this.margin = this.column += length;
    for (; this.at < this.end; this.at++) {
      const code = this.text.charCodeAt(this.at);
      if (code === SPACE) this.column++;
      else if (code === TAB) this.column += 4 - (this.column % 4);
      else break;
    }
  }

  /** The length of what a sticky pattern matches at the cursor, or 0. */
  match(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex - this.at : 0;
  }
}
