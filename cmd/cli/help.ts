import { COMMANDS } from "skillz:commands";
import type { Message } from "../../lib/core/locale.ts";
import { VERSION } from "../../lib/core/version.ts";
import { HOST_IDS } from "../../lib/hosts/table.ts";
import { type Command, type Flags, GLOBAL_FLAGS, GROUPS, VERSION_FLAGS } from "./command.ts";
import type { Terminal } from "./terminal.ts";

const section = ({ paint, say }: Terminal, title: Message, body: string): string =>
  `${paint.bold(say(title))}\n${body}`;

const MAX_COLUMN = 44;

/** Lines up what is typed and what it does. One too wide for the column has its meaning on the next line. */
function explained({ paint }: Terminal, rows: readonly (readonly [typed: string, meaning: string])[]): string[] {
  const width = Math.max(0, ...rows.map(([typed]) => typed.length).filter((length) => length <= MAX_COLUMN));
  return rows.map(([typed, meaning]) => {
    const gap = typed.length > width ? `\n  ${" ".repeat(width)}` : " ".repeat(width - typed.length);
    return `  ${paint.cyan(typed)}${gap}  ${meaning}`;
  });
}

/** The commands that help and completions offer, in their order. */
export async function listedCommands(): Promise<{ name: string; command: Command }[]> {
  const all = await Promise.all([...COMMANDS].map(async ([name, load]) => ({ name, command: (await load()).default })));
  const place = ({ listed }: Command): number => listed?.[1] ?? 0;
  return all.filter(({ command }) => command.listed).sort((a, b) => place(a.command) - place(b.command));
}

/** The list of all commands, or of those under one word such as `store`. */
export async function overview(terminal: Terminal, family?: string): Promise<string> {
  const { say } = terminal;
  const commands = (await listedCommands()).filter(({ name }) => !family || name.startsWith(`${family} `));
  const rows = commands.map(({ name, command }) => [`${name} ${command.usage}`.trim(), say(command.summary)] as const);
  const lines = explained(terminal, rows);
  const groups = Object.entries(GROUPS).flatMap(([group, title]) => {
    const own = lines.filter((_, index) => commands[index]?.command.listed?.[0] === group);
    return own.length > 0 ? [section(terminal, title, own.join("\n"))] : [];
  });
  const start = family ? `skillz ${family}` : "skillz";
  return [
    say({ en: `skillz ${VERSION}: the toolchain for Agent Skills`, zh: `skillz ${VERSION}：Agent Skills 工具链` }),
    ...groups,
    ...(family ? [] : [ownFlags(terminal, VERSION_FLAGS)]),
    commonFlags(terminal),
    say({
      en: `For a command's flags and examples: ${start} <command> --help`,
      zh: `查看命令的选项和示例：${start} <command> --help`,
    }),
  ].join("\n\n");
}

export function commandHelp(terminal: Terminal, name: string, command: Command): string {
  const own = Object.keys(command.flags).length > 0;
  return [
    terminal.say(command.summary),
    section(
      terminal,
      { en: "Usage", zh: "用法" },
      `  ${["skillz", name, command.usage, "[flags]"].filter(Boolean).join(" ")}`,
    ),
    ...(command.usage.includes("target")
      ? [terminal.say(TARGETS) + (command.usage.includes("[target") ? terminal.say(NO_TARGET) : "")]
      : []),
    ...(own ? [ownFlags(terminal, command.flags)] : []),
    ...("host" in command.flags ? [section(terminal, { en: "Hosts", zh: "宿主" }, `  ${HOST_IDS.join(", ")}`)] : []),
    commonFlags(terminal),
    section(terminal, { en: "Examples", zh: "示例" }, command.examples.map((example) => `  ${example}`).join("\n")),
  ].join("\n\n");
}

const TARGETS: Message = {
  en: "  A target is a workspace skill's name, a SKILL.md, a skill folder, a folder of many, or a .zip\n  or .skill archive.",
  zh: "  target 可以是工作区中的技能名、SKILL.md、技能文件夹、含多个技能的文件夹，或 .zip / .skill\n  压缩包。",
};

const NO_TARGET: Message = {
  en: " With none, it is the workspace, else the current folder.",
  zh: "不指定时为所在工作区，否则为当前文件夹。",
};

function ownFlags(terminal: Terminal, flags: Flags): string {
  return section(terminal, { en: "Flags", zh: "选项" }, flagTable(terminal, flags));
}

function commonFlags(terminal: Terminal): string {
  return section(terminal, { en: "Flags of every command", zh: "通用选项" }, flagTable(terminal, GLOBAL_FLAGS));
}

function flagTable(terminal: Terminal, flags: Flags): string {
  const { say } = terminal;
  const rows = Object.entries(flags).map(([name, flag]) => {
    const value = flag.choices?.join("|") ?? flag.value;
    const shown = value === undefined ? "" : flag.optionalValue ? ` [${value}]` : ` ${value}`;
    const more = flag.repeatable ? say({ en: " (repeatable)", zh: "（可重复）" }) : "";
    return [`${flag.short ? `-${flag.short}, ` : "    "}--${name}${shown}`, say(flag.description) + more] as const;
  });
  return explained(terminal, rows).join("\n");
}
