import { fstatSync } from "node:fs";
import type { SkillzError } from "../../lib/core/errors.ts";
import { escapeTerminal } from "../../lib/core/escape.ts";
import { type Locale, type Message, translate } from "../../lib/core/locale.ts";
import type { Environment } from "../../lib/core/platform.ts";
import { escapeWorkflowCommands } from "../../lib/report/github.ts";
import { jsonText } from "../../lib/report/json.ts";
import type { Line } from "../../lib/report/reporter.ts";
import { PAINT_SEQUENCE, paintOf, type Style } from "../../lib/report/style.ts";

export interface Stream {
  readonly fd?: number;
  readonly isTTY?: boolean;
  readonly columns?: number;
  write(chunk: string | Uint8Array): unknown;
  on(event: "error", listener: (error: NodeJS.ErrnoException) => void): unknown;
}

export interface Streams {
  readonly stdout: Stream;
  readonly stderr: Stream;
}

export interface TerminalOptions {
  readonly locale: Locale;
  readonly quiet: boolean;
  readonly env: Environment;
}

type Text = Message | string;

/** All output passes through here, so that no text of a skill can steer the terminal. Lines get their line end. */
export interface Terminal extends Style {
  readonly streams: Streams;
  /** A message in the reader's language. */
  say(message: Message): string;
  /** A result, on stdout. */
  print(line: Text): void;
  /** Progress, on stderr. Silent under --quiet. */
  note(line: Text): void;
  /** On stderr. Silent under --quiet. */
  warn(message: Message): void;
  /** On stderr, always. */
  complain(line: Text): void;
  /** An error with its hint, on stderr. */
  fail(error: SkillzError): void;
  /** The one document of --json, with its version. */
  json(document: object): void;
  /** A report in a machine format, whose writer has escaped the skills' text. */
  document(text: string): void;
  /** A file's content: byte for byte, unless it may reach a person's terminal or a CI runner's log. */
  raw(content: string | Uint8Array): void;
  show(lines: Iterable<Line>): void;
}

export function createTerminal(streams: Streams, { locale, quiet, env }: TerminalOptions): Terminal {
  const wanted = (stream: Stream): boolean =>
    !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : !!stream.isTTY && env.TERM !== "dumb");
  const painted = wanted(streams.stdout);
  const paint = paintOf(painted);
  const say = (message: Message): string => escapeTerminal(translate(message, locale));
  const guarded = new Set<Stream>();

  function write(stream: Stream, content: string | Uint8Array): void {
    if (!guarded.has(stream)) stream.on("error", onWriteError);
    guarded.add(stream);
    stream.write(content);
  }

  function writeLine(stream: Stream, line: Text): void {
    const text = typeof line === "string" ? line : say(line);
    const parts = painted ? text.split(PAINT_SEQUENCE) : [text];
    const safe = parts.map((part, index) => (index % 2 === 0 ? escapeTerminal(part) : wanted(stream) ? part : ""));
    write(stream, `${env.GITHUB_ACTIONS ? escapeWorkflowCommands(safe.join("")) : safe.join("")}\n`);
  }

  const complain = (line: Text): void => writeLine(streams.stderr, line);
  const note = (line: Text): void => (quiet ? undefined : complain(line));
  const terminal: Terminal = {
    show(lines) {
      for (const one of lines) {
        if (one.kind === "raw") terminal.raw(one.content);
        else if (one.kind === "error") terminal.fail(one.error);
        else if (one.kind === "warning") terminal.warn(one.text);
        else ({ result: terminal.print, note, problem: complain })[one.kind](one.text);
      }
    },
    locale,
    paint,
    streams,
    say,
    note,
    complain,
    print: (line) => writeLine(streams.stdout, line),
    warn: (message) => note(`${paint.yellow(say({ en: "warning: ", zh: "警告：" }))}${say(message)}`),
    fail({ wording, hint }) {
      complain(`${paint.red(say({ en: "error: ", zh: "错误：" }))}${say(wording)}`);
      if (hint) complain(`  ${paint.cyan("→")} ${say(hint)}`);
    },
    json: (document) => write(streams.stdout, jsonText(document)),
    document: (text) => write(streams.stdout, streams.stdout.isTTY ? escapeTerminal(text) : text),
    raw(content) {
      const { stdout } = streams;
      // The runner reads a pipe, which nothing tells apart from a pipe into another program.
      const mayReachRunner = !!env.GITHUB_ACTIONS && !isRedirectedToFile(stdout);
      if (!stdout.isTTY && !mayReachRunner) return write(stdout, content);
      const text = typeof content === "string" ? content : new TextDecoder().decode(content);
      if (stdout.isTTY) return write(stdout, escapeTerminal(text));
      if (!WORKFLOW_COMMAND.test(text)) return write(stdout, content);
      write(stdout, escapeWorkflowCommands(text));
      terminal.warn(COMMANDS_ESCAPED);
    },
  };
  return terminal;
}

const WORKFLOW_COMMAND = /##\[|^[^\S\n]*::[\w-]+(?: .*)?::/m;

const COMMANDS_ESCAPED: Message = {
  en: "The text holds commands for GitHub's runner, which were escaped. Redirect it to a file to get it unchanged.",
  zh: "文本中含有 GitHub runner 的命令，已被转义。如需原样输出，请重定向到文件。",
};

const isRedirectedToFile = ({ fd }: Stream): boolean => fd !== undefined && fstatSync(fd).isFile();

/** A reader that stops early, as `head` does, is no failure of ours. A full disk is. */
function onWriteError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") process.exitCode = 1;
}
