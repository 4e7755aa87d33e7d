import type { SkillStatus, StatusReport } from "../../install/status.ts";
import { publicUrl } from "../../remote/address.ts";
import { misplacedJson } from "../installed.ts";
import { line, type Reporter, type View } from "../reporter.ts";
import { rootProblemLines } from "../unavailable.ts";
import { explainAnswer } from "./answers.ts";
import { driftReason, driftRemedy } from "./drift.ts";
import { skillText } from "./skill.ts";
import { summaryLines } from "./summary.ts";
import { installerOf } from "./wording.ts";

export const statusReporter: Reporter<StatusReport> = {
  text: ({ isNamed, skills }, view) =>
    isNamed ? [line.result(skills.map((skill) => skillText(skill, view)).join("\n\n"))] : summaryLines(skills, view),
  json: ({ skills, problems, fails }, view) => ({
    ok: !fails,
    skills: skills.map((skill) => skillJson(skill, view)),
    skipped: problems.map(({ file, rule, message }) => ({
      path: view.showPath(file),
      rule,
      message: view.say(message),
    })),
  }),
  notices: ({ problems }, view) => rootProblemLines(problems, view),
  exitCode: ({ fails }) => (fails ? 1 : 0),
};

function skillJson(skill: SkillStatus, view: View): object {
  const { showPath, say } = view;
  return {
    name: skill.name,
    copies: skill.copies.map((copy) => ({
      path: showPath(copy.skill.path),
      scope: copy.skill.root.scope,
      installer: installerOf(copy),
      source: copy.receipt
        ? copy.receipt.pin
          ? publicUrl(copy.receipt.pin.source)
          : copy.receipt.origin
        : copy.record?.source,
      commit: copy.receipt?.pin?.commit,
    })),
    changes: skill.drifts.map((drift) => {
      const { kind, against, path, files } = drift;
      return {
        kind,
        against,
        path: showPath(path),
        files,
        reason: say(driftReason(drift)),
        remedy: say(driftRemedy(drift)),
      };
    }),
    differing: skill.versions.map((copies) => copies.map((copy) => showPath(copy.skill.path))),
    misplaced: misplacedJson(skill.misplaced, view),
    hosts: skill.answers.map((answer) => {
      const { reason, remedy } = explainAnswer(answer, skill, view);
      return {
        host: answer.host,
        status: answer.status,
        path: "copy" in answer ? showPath(answer.copy.path) : undefined,
        by: answer.status === "shadowed" ? showPath(answer.by.path) : undefined,
        reason: reason && say(reason),
        remedy: remedy && say(remedy),
      };
    }),
  };
}
