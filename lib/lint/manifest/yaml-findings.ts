import type { DropCause } from "../../hosts/load.ts";
import type { RuleContext } from "../context.ts";
import type { Finding } from "../rule.ts";
import { droppedFor, dropsForEntry, misreadBy } from "./hosts.ts";

/** The parser's problems of one rule, each with the hosts that mind it. */
export function yamlFindings(context: RuleContext, rule: "frontmatter-yaml" | "frontmatter-duplicate-key"): Finding[] {
  const problems = context.manifest.problems.filter((problem) => problem.rule === rule);
  if (problems.length === 0) return [];
  const causes: DropCause[] = rule === "frontmatter-yaml" ? ["yaml"] : ["duplicate-key"];
  for (const key of rule === "frontmatter-yaml" ? (["name", "description"] as const) : []) {
    // A host's fallback can miss a field that is there.
    if (context.manifest[key] !== undefined) causes.push(`${key}-missing`);
  }
  const refusing = droppedFor(context, causes);
  const minding = problems.map(({ entry }) =>
    entry && rule === "frontmatter-yaml"
      ? dropsForEntry(context, entry).flatMap(({ host, cause }) => (cause === "yaml" ? [host] : []))
      : refusing,
  );
  // What no entry causes alone goes to the first.
  const others = refusing.filter((host) => !minding.flat().includes(host));
  return problems.map(({ range, message, hint, fix }, index) => ({
    range,
    message,
    hint,
    fix,
    severity: "warn",
    drops: [...(minding[index] ?? []), ...(index === 0 ? others : [])],
    cuts: index === 0 && context.manifest.frontmatter?.opensAt === 0 ? misreadBy(context) : [],
  }));
}
