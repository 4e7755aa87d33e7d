// Splits shell text into simple commands and their words. It never fails, since much of what authors put in a code
// block is only nearly shell, and it reads each character once.
import type { Range } from "../../core/diagnostic.ts";

export interface ShellWord {
  /** Without quotes, also inside `$( )`. Variables stay as they are written. */
  readonly text: string;
  readonly range: Range;
  /** It has a variable or a substitution outside quotes, so the shell splits its value at spaces. */
  readonly splits: boolean;
}

// Deeper substitutions are read as plain text.
const MAX_DEPTH = 16;
const PLAIN = /[^\s"'`\\$<>;&|()]+/y;
const VARIABLE = /\$(?:\{[^}\n]{0,200}\}|\w+|[@*#?])?/y;
const PLACEHOLDER = /<[^\s<>(&][^<>\n]{0,60}(?<! \d?)>/y;
const HERE_DOCUMENT = /<<-? *\\?["']?([A-Za-z_][\w-]*)["']?/y;
const REDIRECTION = /[<>]+[&|]?/y;
const CONTINUATION = /\\[ \t]*\r?\n/y;
const PROMPT = /(?:[$%❯>]|PS[^>\n]{0,40}>) /y;

/** The commands in a part of a text. One inside `$( )` comes before the command that holds it. */
export function splitShell(text: string, [start, end]: Range): ShellWord[][] {
  const reader = new ShellReader(text.slice(start, end), start);
  reader.readCommands(0);
  return reader.commands;
}

class ShellReader {
  readonly commands: ShellWord[][] = [];
  readonly #text: string;
  readonly #offset: number;
  #at = 0;
  #hereDocumentEnd: string | undefined;

  constructor(text: string, offset: number) {
    this.#text = text;
    this.#offset = offset;
  }

  /** Reads to the end or, inside a substitution, past its `)`. */
  readCommands(depth: number): void {
    let words: ShellWord[] = [];
    let openParentheses = 0;
    let isRedirected = false;
    while (this.#at < this.#text.length) {
      const character = this.#text.charAt(this.#at);
      if ("\n;&|()`".includes(character)) {
        this.#at++;
        if (words.length > 0) this.commands.push(words);
        [words, isRedirected] = [[], false];
        if (character === "\n") this.#skipHereDocument();
        else if (character === "(") openParentheses++;
        else if (character === ")" && openParentheses-- <= 0 && depth > 0) return;
      } else if (/\s/.test(character)) this.#at++;
      else if (character === "#") this.#at = this.#endOfLine();
      else if (this.#take(CONTINUATION) || (words.length === 0 && this.#take(PROMPT))) continue;
      else if ("<>".includes(character) && !this.#sees(PLACEHOLDER)) isRedirected = this.#readRedirection();
      else {
        const word = this.#readWord(depth);
        if (!isRedirected) words.push(word);
        isRedirected = false;
      }
    }
    if (words.length > 0) this.commands.push(words);
  }

  /** Says whether a file's name follows. */
  #readRedirection(): boolean {
    const marker = this.#take(HERE_DOCUMENT)?.[1];
    if (marker) this.#hereDocumentEnd = marker;
    else this.#take(REDIRECTION);
    return marker === undefined;
  }

  #skipHereDocument(): void {
    while (this.#hereDocumentEnd !== undefined && this.#at < this.#text.length) {
      const end = this.#endOfLine();
      if (this.#text.slice(this.#at, end).trim() === this.#hereDocumentEnd) this.#hereDocumentEnd = undefined;
      this.#at = end + 1;
    }
  }

  #readWord(depth: number): ShellWord {
    const start = this.#at;
    let text = "";
    let [isQuoted, splits] = [false, false];
    while (this.#at < this.#text.length) {
      const character = this.#text.charAt(this.#at);
      const plain = this.#take(PLAIN) ?? this.#take(PLACEHOLDER);
      if (plain) text += plain[0];
      else if (character === "$") {
        splits ||= !isQuoted;
        text += this.#readExpansion(depth);
      } else if (character === '"') {
        isQuoted = !isQuoted;
        this.#at++;
      } else if (character === "'" && !isQuoted) text += this.#readSingleQuotes();
      else if (character === "\\" && !this.#sees(CONTINUATION)) text += this.#readEscape();
      else if (isQuoted) text += this.#text.charAt(this.#at++);
      else break;
    }
    return { text, range: [this.#offset + start, this.#offset + this.#at], splits };
  }

  #readExpansion(depth: number): string {
    if (depth >= MAX_DEPTH || !this.#text.startsWith("$(", this.#at)) return this.#take(VARIABLE)?.[0] ?? "";
    const start = this.#at;
    this.#at += 2;
    this.readCommands(depth + 1);
    return this.#text.slice(start, this.#at).replace(/["']/g, "");
  }

  #readSingleQuotes(): string {
    const start = ++this.#at;
    // An apostrophe, as in a line of prose or output.
    if (/^[a-z]'(?:s|t|re|ll|ve|m|d)\s/i.test(this.#text.slice(Math.max(0, start - 2), start + 3))) return "'";
    const end = this.#text.indexOf("'", start);
    if (end === -1) return "'";
    this.#at = end + 1;
    return this.#text.slice(start, end);
  }

  /** Before a letter or a dot, a backslash is a separator of Windows. */
  #readEscape(): string {
    const next = this.#text.charAt(this.#at + 1);
    this.#at = Math.min(this.#at + 2, this.#text.length);
    return /[\w.]/.test(next) ? `\\${next}` : next;
  }

  #endOfLine(): number {
    const end = this.#text.indexOf("\n", this.#at);
    return end === -1 ? this.#text.length : end;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }
}
