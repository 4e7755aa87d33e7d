import type { Locale, Message } from "../../lib/core/locale.ts";
import type { Environment } from "../../lib/core/platform.ts";
import type { Reporter, View } from "../../lib/report/reporter.ts";
import type { Terminal } from "./terminal.ts";

/** A flag with no `value` is a switch. */
export interface Flag {
  readonly description: Message;
  /** What stands for its value in help, such as DIR. */
  readonly value?: string;
  readonly short?: string;
  readonly choices?: readonly string[];
  readonly repeatable?: true;
  /** A whole number of at least 1. */
  readonly count?: true;
  /** The value may be left out, which gives "", and may start with a dash. */
  readonly optionalValue?: true;
}

export type Flags = Readonly<Record<string, Flag>>;

type ValueOf<F extends Flag> = F extends { repeatable: true }
  ? string[]
  : F extends { count: true }
    ? number | undefined
    : F extends { choices: readonly (infer Choice)[] }
      ? Choice | undefined
      : F extends { value: string }
        ? string | undefined
        : boolean;

export type FlagValues<F extends Flags> = { readonly [Name in keyof F]: ValueOf<F[Name]> };

export interface Context {
  /** After --cwd. Paths on the command line are relative to it. */
  readonly cwd: string;
  readonly env: Environment;
  readonly locale: Locale;
  readonly json: boolean;
  readonly quiet: boolean;
  readonly terminal: Terminal;
  readonly view: View;
  /** Prints one report of a command that goes on running, such as `dev`. Under --json each is one line. */
  show<Report>(reporter: Reporter<Report>, report: Report): void;
  /** A path from the command line, made absolute, with `~` expanded. */
  resolvePath(path: string): string;
  /** An absolute path as reports show it. */
  showPath(path: string): string;
}

export const GROUPS = {
  author: { en: "Write and ship", zh: "编写与发布" },
  verify: { en: "Verify", zh: "检查" },
  use: { en: "Find and install", zh: "查找与安装" },
  serve: { en: "Store and serve", zh: "存储与服务" },
  other: { en: "Other", zh: "其他" },
} as const satisfies Record<string, Message>;

export interface Command<F extends Flags = Flags, Report = unknown> {
  /** Its heading in `skillz --help`, and its place under it. A command with none is not listed. */
  readonly listed?: readonly [group: keyof typeof GROUPS, place: number];
  readonly summary: Message;
  /** The positional arguments, which are counted against it: `<name> [path]`, `[target…]`. */
  readonly usage: string;
  readonly flags: F;
  /** It reports a mistake in .skillkitrc.json itself. For every other command, that is the end. */
  readonly toleratesBadConfig?: true;
  /** Whole command lines. */
  readonly examples: readonly string[];
  /** Turns the flags into one call into lib/, and gives its report. Expected failures are thrown as SkillzErrors. */
  run(context: Context, args: readonly string[], flags: FlagValues<F>): Promise<Report> | Report;
  /** Imported when needed, since `skillz --help` loads every command. A server, which reports nothing, has none. */
  reporter?(): Promise<Reporter<NoInfer<NonNullable<Report>>>>;
}

/** The default export of each file in cmd/commands/, whose path is the command's name. */
export function defineCommand<const F extends Flags, Report = never>(command: Command<F, Report>): Command<F, Report> {
  return command;
}

/** Of `skillz` with no command. */
export const VERSION_FLAGS = {
  version: { short: "v", description: { en: "Print the version", zh: "显示版本" } },
} as const satisfies Flags;

export const GLOBAL_FLAGS = {
  cwd: { value: "DIR", description: { en: "Run as if started in this folder", zh: "如同在该文件夹中运行" } },
  locale: { value: "en|zh-CN", description: { en: "Language of output and templates", zh: "输出和模板使用的语言" } },
  json: { description: { en: "Print one JSON document", zh: "输出一个 JSON 文档" } },
  quiet: { short: "q", description: { en: "Print only failures", zh: "只输出失败信息" } },
  "no-color": { description: { en: "Print no colours", zh: "不使用颜色" } },
  help: { short: "h", description: { en: "Show this help", zh: "显示帮助" } },
} as const satisfies Flags;
