// What can be completed, read from the commands themselves. Each shell's script is written from this.
import { LOCALES, type Message } from "../../../lib/core/locale.ts";
import { RULE_IDS } from "../../../lib/core/rule-ids.ts";
import { HOST_IDS } from "../../../lib/hosts/table.ts";
import { type Flag, GLOBAL_FLAGS, VERSION_FLAGS } from "../command.ts";
import { listedCommands } from "../help.ts";
import { SHELLS } from "./shells.ts";

/** A list of words, or what is looked up when Tab is pressed. A target is a workspace skill or a file. */
export type Values = readonly string[] | "skills" | "targets" | "files" | "folders";

export interface Option {
  readonly name: string;
  readonly short: string | undefined;
  readonly description: string;
  /** Undefined for a switch. */
  readonly values: Values | undefined;
}

/** A command, a family of them such as `store`, or with an empty name skillz itself. */
export interface Entry {
  readonly name: string;
  /** The last word of the name. */
  readonly word: string;
  readonly summary: string;
  readonly options: readonly Option[];
  readonly children: readonly Entry[];
  /** For each positional argument. */
  readonly slots: readonly Values[];
  /** Whether the last slot takes any number of arguments. */
  readonly variadic: boolean;
}

const FLAG_VALUES: Readonly<Record<string, Values>> = {
  host: HOST_IDS,
  locale: LOCALES,
  DIR: "folders",
  FILE: "files",
};

const SLOT_VALUES: Readonly<Record<string, Values>> = {
  target: "targets",
  dir: "folders",
  "dev name": "skills",
  "test name": "skills",
  "rules id": RULE_IDS,
  "completions shell": SHELLS,
};

export const spellingsOf = ({ name, short }: Option): string[] => [`--${name}`, ...(short ? [`-${short}`] : [])];

/** Every entry, each before its children. */
export async function completionTable(say: (message: Message) => string): Promise<Entry[]> {
  const commands = new Map((await listedCommands()).map(({ name, command }) => [name, command]));

  function entryOf(words: readonly string[]): Entry {
    const name = words.join(" ");
    const command = commands.get(name);
    const below = [...commands.keys()].filter((other) => !name || other.startsWith(`${name} `));
    const next = [...new Set(below.flatMap((other) => other.split(" ")[words.length] ?? []))];
    const flags: Record<string, Flag> = { ...(name ? command?.flags : VERSION_FLAGS), ...GLOBAL_FLAGS };
    const slots = command?.usage.match(/[\w|-]+/g) ?? [];
    return {
      name,
      word: words.at(-1) ?? "",
      summary: command ? say(command.summary) : next.join(", "),
      options: Object.entries(flags).map(([flag, { short, description, value, choices }]) => ({
        name: flag,
        short,
        description: say(description),
        values: value === undefined ? undefined : (choices ?? FLAG_VALUES[flag] ?? FLAG_VALUES[value] ?? []),
      })),
      children: next.map((word) => entryOf([...words, word])),
      slots: slots.map((slot) => SLOT_VALUES[`${name} ${slot}`] ?? SLOT_VALUES[slot] ?? []),
      variadic: command?.usage.includes("…") ?? false,
    };
  }

  const flatten = (entry: Entry): Entry[] => [entry, ...entry.children.flatMap(flatten)];
  return flatten(entryOf([]));
}
