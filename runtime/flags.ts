import type { ArgsSchema } from "./args.ts";

/** What a flag stands for. Only a `switch` can be bare or take a boolean word. */
export type Flag = { kind: "value" | "switch" | "negation"; name: string } | { kind: "help" };

/** The ways to write an argument that help and suggestions offer, the conventional one first. */
export function spellingsOf(name: string): string[] {
  const dashed = kebab(name);
  return /[a-z\d][A-Z]/.test(name) ? [`--${dashed}`, `--${name}`] : [`--${name}`];
}

/** Looks up a flag written without its dashes. A declared name wins over every derived meaning. */
export function findFlag(schema: ArgsSchema, word: string): Flag | undefined {
  const name = declaredName(schema, word);
  if (name !== undefined) return { kind: schema[name]?.type === "boolean" ? "switch" : "value", name };
  if (word === "help" || word === "h") return { kind: "help" };
  const negated = word.startsWith("no-") ? declaredName(schema, word.slice(3)) : undefined;
  return negated !== undefined && schema[negated]?.type === "boolean" ? { kind: "negation", name: negated } : undefined;
}

function declaredName(schema: ArgsSchema, word: string): string | undefined {
  if (Object.hasOwn(schema, word)) return word;
  const dashed = kebab(word);
  // Only names of several words have other spellings, so `-V` stays apart from `-v`.
  return dashed.includes("-") ? Object.keys(schema).find((name) => kebab(name) === dashed) : undefined;
}

/** `dryRun` and `dry_run` give `dry-run`; `apiURLPath` gives `api-url-path`, and `userIDs` gives `user-ids`. */
function kebab(name: string): string {
  return name.replace(/_|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, "-").toLowerCase();
}
