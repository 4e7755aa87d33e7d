import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { resolveRealPath } from "../../core/disk.ts";
import { readSmallText } from "../../plugins/components.ts";
import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import type { Target } from "../../source/targets.ts";
import { skillTexts } from "../context.ts";
import type { MarkedTexts } from "./identity.ts";

/** A skill, or a file that belongs to none, with its findings. */
export interface FindingOwner {
  /** With every link resolved. */
  readonly path: string;
  /** Undefined for a file. */
  readonly target?: Target | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Rules that were not run in full for it, so that their absence shows nothing. */
  readonly unjudged?: readonly string[] | undefined;
  readTexts(): MarkedTexts;
}

/** Without `skill`, it is opened again when its findings have to be identified. */
export function skillOwner(
  found: Pick<FindingOwner, "diagnostics" | "unjudged"> & { target: Target; skill?: Skill },
): FindingOwner {
  const { target, diagnostics, unjudged } = found;
  const readTexts = (): MarkedTexts => {
    const skill = found.skill ?? openTarget(target);
    return { manifest: skill.manifest, textAt: skillTexts(skill).textAt };
  };
  return { path: target.realPath, target, diagnostics, unjudged, readTexts };
}

export function fileOwner({ path, diagnostics }: Pick<FindingOwner, "path" | "diagnostics">): FindingOwner {
  const real = join(resolveRealPath(dirname(path)), basename(path));
  return { path: real, diagnostics, readTexts: () => ({ textAt: () => readSmallText(real) }) };
}

/** Where the search for its accepted findings starts. A skill among many keeps none of its own, which spares a look. */
export function nearestFolderOf({ path, target }: FindingOwner): string {
  const standsAlone = target?.kind === "folder" && (target.searched ?? target.path) === target.path;
  return standsAlone ? path : dirname(path);
}
