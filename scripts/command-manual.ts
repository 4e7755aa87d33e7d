// Writes docs/commands.md from the commands' own definitions: `npm run docs`.
import { join } from "node:path";
import { type Command, type Flags, GLOBAL_FLAGS, GROUPS } from "../cmd/cli/command.ts";
import { escapeMarkdown } from "../lib/core/escape.ts";
import { writeAtomic } from "../lib/place/file.ts";
import { listCommandFiles } from "./command-files.ts";
import { PROJECT } from "./project.ts";

export const COMMAND_MANUAL = join(PROJECT, "docs/commands.md");

function flagTable(flags: Flags): string[] {
  const rows = Object.entries(flags).map(([name, flag]) => {
    const value = flag.choices?.join("\\|") ?? flag.value?.replaceAll("|", "\\|");
    const typed = [flag.short && `-${flag.short},`, `--${name}`, value && (flag.optionalValue ? `[${value}]` : value)];
    const meaning = escapeMarkdown(flag.description.en) + (flag.repeatable ? ". Repeatable" : "");
    return `| \`${typed.filter(Boolean).join(" ")}\` | ${meaning} |`;
  });
  return rows.length > 0 ? [["| Flag | Effect |", "| --- | --- |", ...rows].join("\n")] : [];
}

function commandSection(name: string, { summary, usage, flags, examples }: Command): string[] {
  return [
    `### ${name}`,
    `\`${`skillz ${name} ${usage}`.trim()}\`: ${escapeMarkdown(summary.en)}.`,
    ...flagTable(flags),
    ["```sh no-run", ...examples, "```"].join("\n"),
  ];
}

export async function commandManual(): Promise<string> {
  const commands = await Promise.all(
    listCommandFiles().map(async ({ name, path }) => ({ name, command: (await import(path)).default as Command })),
  );
  const place = ({ listed }: Command): number => listed?.[1] ?? 0;
  commands.sort((a, b) => place(a.command) - place(b.command));
  const groups = Object.entries(GROUPS).flatMap(([group, title]) => [
    `## ${title.en}`,
    ...commands.flatMap(({ name, command }) => (command.listed?.[0] === group ? commandSection(name, command) : [])),
  ]);
  const blocks = [
    "# Commands",
    "<!-- Written by `npm run docs` from cmd/commands/. -->",
    "`skillz <command> --help` prints the same. See also [targets](configuration.md#targets) and [exit codes](configuration.md#exit-codes). Every command takes these flags:",
    ...flagTable(GLOBAL_FLAGS),
    ...groups,
  ];
  return `${blocks.join("\n\n")}\n`;
}

if (import.meta.main) writeAtomic(COMMAND_MANUAL, await commandManual());
