import { oneLine } from "../core/escape.ts";
import { fieldOf, type Manifest } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { hostVerdicts } from "./load.ts";
import type { HostId } from "./table.ts";
import type { Verdict } from "./verdict.ts";

/** How a host's description stands to the one that the author wrote. */
type Fidelity = "whole" | "cut" | "altered";

export interface HostResult {
  readonly host: HostId;
  readonly verdict: Verdict;
  /** Absent where the host drops the skill. */
  readonly fidelity?: Fidelity;
  /** The end of a description that is cut. */
  readonly lost?: string;
}

/**
 * The description as its author sees it, who does not take ` #kitchen` in a sentence for a comment. Undefined where
 * only some host can read the file, as with UTF-16, so that there is nothing to compare.
 */
function intendedDescription(manifest: Manifest | undefined): string | undefined {
  if (!manifest) return undefined;
  if (!manifest.frontmatter) return /\0|^---\r(?!\n)/.test(manifest.text) ? undefined : "";
  const field = fieldOf(manifest, "description");
  if (!manifest.description || !field) return "";
  const { 0: start, 1: end } = field.valueRange;
  const isPlain = !field.recovered && !/["'|>[{*]/.test(manifest.text.charAt(start));
  const comment = isPlain ? /^[ \t]+#.*/.exec(manifest.text.slice(end))?.[0] : undefined;
  return manifest.description + (comment ?? "");
}

function compare(host: HostId, verdict: Verdict, written: string | undefined): HostResult {
  if (!verdict.loads) return { host, verdict };
  if (written === undefined || verdict.description === written) return { host, verdict, fidelity: "whole" };
  const [read, intended] = [oneLine(verdict.description), oneLine(written)];
  if (read === intended) return { host, verdict, fidelity: "whole" };
  if (!intended.startsWith(read)) return { host, verdict, fidelity: "altered" };
  return { host, verdict, fidelity: "cut", lost: intended.slice(read.length).trim() };
}

/** Each host's verdict on a skill, held against what its author meant. */
export function compareHosts(
  hosts: readonly HostId[],
  skill: Skill,
  verdicts = hostVerdicts(hosts, skill),
): HostResult[] {
  const intended = intendedDescription(skill.manifest);
  const hostResults: HostResult[] = [];
  verdicts.forEach((verdict, host) => void hostResults.push(compare(host, verdict, intended)));
  return hostResults;
}

export function isDroppedOrCut({ verdict, fidelity }: HostResult): boolean {
  return !verdict.loads || fidelity === "cut";
}

/** Whether the skill lies in a folder that the host does not read. */
export const isUnread = ({ verdict }: HostResult): boolean => !verdict.loads && verdict.cause === "folder-unread";
