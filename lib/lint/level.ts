import type { Severity } from "../core/diagnostic.ts";
import { fileOf, filesOf } from "../core/files.ts";
import type { HostId } from "../hosts/table.ts";
import { skillOf } from "../skill/skill.ts";
import { lint, RULES } from "./lint.ts";
import type { ListedRule } from "./rule.ts";
import { DEFAULT_LINT_SETTINGS } from "./settings.ts";

/** The level at which a rule reports its own bad example for these hosts. With none, the rule's usual level. */
export function levelFor(listed: ListedRule, hosts: readonly HostId[]): Severity | "off" {
  const rule = RULES.find(({ id }) => id === listed.id);
  // This rule's example shows one host's limit, and every host has some.
  if (!rule || hosts.length === 0 || rule.id === "host-drops") return listed.severity;
  const files = filesOf(Object.entries(rule.examples.bad).map(([path, text]) => [path, fileOf(text)]));
  const found = lint(skillOf(files, { folderName: "demo" }), { ...DEFAULT_LINT_SETTINGS, hosts: [...hosts] });
  return found.find((diagnostic) => diagnostic.rule === rule.id)?.severity ?? "off";
}
