// A driver is all that differs between installed agents: how one is started, and what its output means.
import * as v from "valibot";
import type { Environment } from "../../core/platform.ts";
import type { HostId } from "../../hosts/table.ts";
import type { Usage } from "../../model/model.ts";

export interface Driver {
  readonly host: HostId;
  /** Its name on the PATH. */
  readonly program: string;
  /** Where, in a repository, it finds the skills. */
  readonly skillsDirectory: string;
  /** The input of its first request on a fresh installation. */
  readonly requestTokens: number;
  /** Set for an agent that confines its commands: the repository's files in which that can be undone. */
  readonly sandboxSettings?: readonly string[];
  /** How a prompt names a skill that the agent then loads with no event. The pattern's group is the name. */
  readonly invocation?: { readonly pattern: RegExp; write(name: string): string };
  /** Set for an agent whose events do not list its skills. */
  readonly listing?: { readonly args: readonly string[]; read(stdout: string): string[] };
  /** Its list leaves out the skills that only the model may invoke. */
  readonly listsOnlyUserInvocable?: boolean;
  /** To set the user's copy of the tested skill aside, it has to leave out all of their skills. */
  readonly hidesAllUserSkills?: boolean;
  /** The prompt goes in on stdin. */
  launch(setting: Setting): Launch;
  /** For each kind of event. A kind is its `type`, and then any `subtype` or item's type: `system/init`. */
  readonly events: Readonly<Record<string, EventReader>>;
  /** The kinds that are known to say nothing of use. */
  readonly ignored?: RegExp;
  /** Finds, in a line of stderr, the report of a failed request, which it may send again. */
  readonly retryLine?: RegExp;
  /** Reads USAGE_FILE, for an agent whose events count no tokens. */
  readonly usageFile?: v.GenericSchema<unknown, Usage>;
}

/** `confined` and `unconfined` may write files and run commands, in the agent's own sandbox or in none. */
export type Access = "read" | "confined" | "unconfined";

export interface Setting {
  readonly access: Access;
  readonly repository: string;
  /** A private folder outside the repository. */
  readonly scratch: string;
  /** The user's. */
  readonly env: Environment;
  /** Undefined leaves the choice to the agent. */
  readonly model: string | undefined;
  /** What a task sets for its commands, and a shell script that sets it. Empty for a probe. */
  readonly variables: Environment;
  readonly variablesScript?: string | undefined;
  /** The SKILL.md of each copy of the tested skill that the user has installed. They must not stand in for it. */
  readonly twins: readonly string[];
}

export interface Launch {
  readonly args: readonly string[];
  /** Laid over the user's. */
  readonly env?: Environment;
  /** Texts to write first, by their paths in `scratch` and in `repository`. */
  readonly scratchFiles?: Readonly<Record<string, string>>;
  readonly repositoryFiles?: Readonly<Record<string, string>>;
}

/** In `scratch`. */
export const USAGE_FILE = "usage.json";

export type AgentEvent =
  | { readonly type: "listed"; readonly names: readonly string[] }
  /** `continues`: it is the next piece of the text before it. */
  | { readonly type: "said"; readonly text: string; readonly continues?: boolean }
  | { readonly type: "called"; readonly id: string; readonly tool: string; readonly input: unknown }
  | { readonly type: "returned"; readonly id: string; readonly text: string; readonly isError: boolean }
  | { readonly type: "spent"; readonly usage: Usage }
  /** A request failed. After `retrying` the agent may still recover. */
  | { readonly type: "retrying" | "failed"; readonly message: string }
  | { readonly type: "finished" };

/** Gives undefined for an event that does not have the expected shape. */
export type EventReader = (event: unknown) => readonly AgentEvent[] | undefined;

export function eventOf<Entries extends v.ObjectEntries>(
  entries: Entries,
  read: (event: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => readonly AgentEvent[],
): EventReader {
  const schema = v.object(entries);
  return (event) => {
    const parsed = v.safeParse(schema, event);
    return parsed.success ? read(parsed.output) : undefined;
  };
}

/** A number of tokens that an agent leaves out where it is zero. */
export const tokenCount = v.nullish(v.number(), 0);

/** A text, given whole or as a list of blocks. */
export const contentText = v.union([
  v.string(),
  v.pipe(
    v.array(v.object({ text: v.optional(v.string(), "") })),
    v.transform((blocks) => blocks.map(({ text }) => text).join("")),
  ),
]);

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, group = ""]) => group);
}

export const modelFlag = (model: string | undefined): string[] => (model === undefined ? [] : [`--model=${model}`]);
