import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Skill } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import { lintEssentials, lintTarget } from "../lint.ts";
import { acceptedFinder } from "./find-accepted.ts";
import { skillOwner } from "./owner.ts";

/** What a build says of a skill. An accepted finding does not stop it, unless the output would be no skill. */
export async function lintForBuild(target: Target, skill: Skill): Promise<Diagnostic[]> {
  const diagnostics = lintTarget(target, skill);
  const place = diagnostics.some(({ severity }) => severity !== "info") ? acceptedFinder()(target.realPath) : undefined;
  if (!place?.exists) return diagnostics;
  const [{ readAccepted }, { followMoves }, { identifyFindings, matchFindings }] = await Promise.all([
    import("./accepted-file.ts"),
    import("./accepted-moves.ts"),
    import("./identity.ts"),
  ]);
  const today = identifyFindings(diagnostics, skillOwner({ target, skill, diagnostics }).readTexts());
  const accepted = readAccepted(place.folder);
  followMoves(accepted, new Map([[target.realPath, today]]));
  const { matched } = matchFindings(today, accepted.get(target.realPath) ?? []);
  const essential = new Set<string>(lintEssentials(skill, target.config.lint).map(({ rule }) => rule));
  return today.filter((found) => !matched.has(found) || essential.has(found.rule)).map(({ diagnostic }) => diagnostic);
}
