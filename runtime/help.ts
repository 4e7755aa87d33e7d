import type { ArgSpec, ArgsSchema } from "./args.ts";
import { findFlag, spellingsOf } from "./flags.ts";

interface Titled {
  name: string;
  description?: string;
}

type Row = readonly [label: string, text: string];

export function routerHelp(router: Titled, commands: readonly Titled[], commonArgs: ArgsSchema): string {
  return page(router, "<command>", [
    table(
      "Commands",
      commands.map(({ name, description = "" }) => [name, description]),
    ),
    options(commonArgs),
    "For a command's own options: node scripts/main.mjs <command> --help",
  ]);
}

export function commandHelp(router: Titled, { name, description }: Titled, schema: ArgsSchema): string {
  return page({ name: `${router.name} ${name}`, description }, name, [options(schema)]);
}

function page({ name, description }: Titled, command: string, sections: string[]): string {
  const title = description ? `${name} — ${description}` : name;
  return `${[title, `Usage: node scripts/main.mjs ${command} [options]`, ...sections].join("\n\n")}\n`;
}

function options(schema: ArgsSchema): string {
  const rows = Object.entries(schema).map(
    ([name, spec]): Row => [`${spellingsOf(name).join(", ")} <${spec.type}>`, describe(spec)],
  );
  const help = ["--help", "-h"].filter((flag) => findFlag(schema, flag.replace(/^-+/, ""))?.kind === "help");
  return table("Options", help.length > 0 ? [...rows, [help.join(", "), "Show this help"]] : rows);
}

function describe({ type, required, desc, choices, default: fallback }: ArgSpec): string {
  // A text default is often a token read from the environment, so it is shown only when it is one of the choices.
  const showsDefault = !required && fallback !== undefined && (choices || type === "number" || type === "boolean");
  return [
    required ? "[required]" : "[optional]",
    desc,
    choices && `(one of: ${choices.join(", ")})`,
    type === "list" && "(repeatable)",
    showsDefault && `(default: ${fallback})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function table(heading: string, rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  return [`${heading}:`, ...rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`.trimEnd())].join("\n");
}
