import { plural } from "../../lib/core/locale.ts";
import { lint } from "../../lib/lint/lint.ts";
import { diagnosticJson, summarize } from "../../lib/report/findings.ts";
import { findingsText } from "../../lib/report/text.ts";
import { openTarget, resolveTargets } from "../../lib/workspace/targets.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  listed: ["verify", 1],
  summary: { en: "Find what would break a skill in an agent", zh: "找出会让技能在智能体中失效的问题" },
  usage: "[target…]",
  flags: { strict: { description: { en: "Fail on warnings too", zh: "有警告时也算失败" } } },
  examples: ["skillz lint", "skillz lint ./my-skill --strict"],
  run({ cwd, json, locale, terminal, showPath }, args, flags) {
    const skills = resolveTargets(args, cwd).map((target) => {
      const skill = openTarget(target);
      return { path: showPath(target.path), name: skill.name, diagnostics: lint(skill, target.config.lint) };
    });
    const summary = summarize(skills);
    if (json) {
      const entries = skills.map((skill) => ({
        ...skill,
        diagnostics: skill.diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
      }));
      terminal.json({ skills: entries, summary });
    } else {
      for (const skill of skills) if (skill.diagnostics.length > 0) terminal.print(findingsText(skill, terminal));
      terminal.print({
        en: `${plural(summary.skills, "skill")}: ${plural(summary.errors, "error")}, ${plural(summary.warnings, "warning")}`,
        zh: `${summary.skills} 个技能：${summary.errors} 个错误，${summary.warnings} 个警告`,
      });
    }
    return summary.errors === 0 && !(flags.strict && summary.warnings > 0);
  },
});
