// The placeholders that hosts fill in before the model sees the body of a SKILL.md. No host fills in any other file.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the hosts' own syntax.
import type { HostId } from "./table.ts";

export interface TextVariables {
  /** Replaced wherever they stand, code blocks included, and only in this spelling. */
  readonly always?: readonly string[];
  /** The same, but only in a skill of a plugin. */
  readonly inPlugin?: readonly string[];
  /** The host's docs recommend them, but it leaves them as written, for the model to work out. */
  readonly explained?: readonly string[];
  /** `$ARGUMENTS`, and a number after `$` for one argument. */
  readonly arguments?: {
    /** `command`: only when the user starts the skill as `/name`, not when the model loads it. */
    readonly when: "always" | "command";
    /** The number of the first argument. */
    readonly first: 0 | 1;
    /** What becomes of `$9` when there are fewer arguments. */
    readonly absent: "kept" | "emptied";
    /** `\$1` gives `$1`. */
    readonly escapes?: true;
    /** `$ARGUMENTS[1]`, and `$name` for each name under the key `arguments`. */
    readonly named?: true;
  };
}

/** Measured. A host that is not here replaces nothing or, if it was never run, is not known to. */
export const TEXT_VARIABLES: Readonly<Partial<Record<HostId, TextVariables>>> = {
  "claude-code": {
    always: ["${CLAUDE_SKILL_DIR}", "${CLAUDE_PROJECT_DIR}", "${CLAUDE_SESSION_ID}", "${CLAUDE_EFFORT}"],
    inPlugin: ["${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}"],
    arguments: { when: "always", first: 0, absent: "kept", escapes: true, named: true },
  },
  openclaw: { explained: ["{baseDir}"] },
  opencode: { arguments: { when: "command", first: 1, absent: "emptied" } },
};

/** Whether a placeholder, spelt as in the text, comes to mean something in this host. */
export function expandsVariable(host: HostId, written: string, { inPlugin }: { readonly inPlugin: boolean }): boolean {
  const variables = TEXT_VARIABLES[host];
  return [variables?.always, variables?.explained, inPlugin ? variables?.inPlugin : []].some((names) =>
    names?.includes(written),
  );
}
