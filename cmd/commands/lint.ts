import { UsageError } from "../../lib/core/errors.ts";
import { plural } from "../../lib/core/locale.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import { type LintedSkill, lintTargets } from "../../lib/lint/run.ts";
import { writeAtomic } from "../../lib/place/file.ts";
import { changesDiff } from "../../lib/report/diff.ts";
import { fails, skillJson, summarize } from "../../lib/report/findings.ts";
import { junitXml, lintSuite } from "../../lib/report/junit.ts";
import { resolveTargets } from "../../lib/source/targets.ts";
import { type Context, defineCommand } from "../cli/command.ts";
import { FORMAT_FLAG, formatOf, printFindings } from "../lint-report.ts";

export default defineCommand({
  listed: ["verify", 1],
  summary: { en: "Find what would break a skill in an agent", zh: "找出会让技能在智能体中失效的问题" },
  usage: "[target…]",
  flags: {
    strict: { description: { en: "Fail on warnings too", zh: "有警告时也算失败" } },
    fix: { description: { en: "Repair what has one meaning", zh: "修复含义明确的问题" } },
    diff: {
      description: {
        en: "Print the repairs as a patch; write them only with --fix",
        zh: "以补丁形式输出修复；加上 --fix 才会写入",
      },
    },
    host: {
      value: "ID",
      repeatable: true,
      description: {
        en: "Judge for this host, in place of the configured ones",
        zh: "针对该宿主检查，取代配置中的宿主",
      },
    },
    format: FORMAT_FLAG,
    junit: { value: "FILE", description: { en: "Also write a JUnit report", zh: "同时写出 JUnit 报告" } },
    // skill-test takes these on every command, so its users' scripts pass them here too.
    cheap: { description: { en: "No effect here: it makes check skip run", zh: "在此无效：它让 check 跳过 run" } },
    model: { value: "ID", description: { en: "No effect here: lint asks no model", zh: "在此无效：lint 不使用模型" } },
  },
  examples: [
    "skillz lint",
    "skillz lint ./my-skill --fix",
    "skillz lint my-skill.zip --host claude-ai",
    "skillz lint .agents/skills --strict --format github --junit lint.xml",
  ],
  async run(context, args, flags) {
    const { cwd, quiet, locale, terminal, showPath } = context;
    const { strict } = flags;
    const format = formatOf(context, flags.format);
    if (flags.diff && format !== "text" && format !== "json") {
      const wording = {
        en: `--diff and --format ${format} exclude each other.`,
        zh: `--diff 和 --format ${format} 不能同时使用。`,
      };
      throw new UsageError("bad_usage", wording);
    }
    const hosts = parseHostIds(flags.host);
    const fix = flags.fix ? "write" : flags.diff ? "preview" : undefined;
    const skills = lintTargets(resolveTargets(args, cwd), { hosts, fix, showPath });
    const diffs = flags.diff ? await Promise.all(skills.map(({ path, changes }) => changesDiff(path, changes))) : [];

    if (format === "json") {
      const entries = skills.map((skill, index) => ({
        ...skillJson(skill, locale),
        fixed: flags.fix ? skill.fixed : undefined,
        diff: diffs[index],
      }));
      terminal.json({ skills: entries, summary: summarize(skills) });
    } else if (flags.diff) terminal.raw(diffs.join(""));
    else {
      const failuresOf = (skill: LintedSkill) => ({
        ...skill,
        diagnostics: skill.diagnostics.filter((found) => fails(found, strict)),
      });
      printFindings(context, format, quiet ? skills.map(failuresOf) : skills, skills);
    }
    if (format === "text") noteRepairs(context, skills, flags);
    for (const { failure } of skills) if (failure) terminal.fail(failure);
    if (flags.junit !== undefined) {
      writeAtomic(
        context.resolvePath(flags.junit),
        junitXml(skills.map((skill) => lintSuite(skill, { strict, locale }))),
      );
    }
    const needsWork = ({ failure, diagnostics, changes }: LintedSkill): boolean =>
      failure !== undefined ||
      diagnostics.some((found) => fails(found, strict)) ||
      (fix === "preview" && changes.length > 0);
    return !skills.some(needsWork);
  },
});

function noteRepairs(
  { terminal }: Context,
  skills: readonly LintedSkill[],
  flags: { fix: boolean; diff: boolean },
): void {
  for (const { path, fixed, isArchive } of flags.fix ? skills : []) {
    const rules = [...new Set(fixed)];
    if (rules.length > 0)
      terminal.note({ en: `Fixed ${path}: ${rules.join(", ")}`, zh: `已修复 ${path}：${rules.join("、")}` });
    if (isArchive)
      terminal.warn({
        en: `${path} is an archive, which --fix leaves as it is.`,
        zh: `${path} 是压缩包，--fix 不会改动它。`,
      });
  }
  const all = skills.flatMap(({ diagnostics }) => diagnostics);
  const fixable = flags.fix ? 0 : all.filter(({ fix }) => fix).length;
  if (fixable > 0)
    terminal.note({ en: `--fix repairs ${plural(fixable, "finding")}.`, zh: `--fix 可以修复 ${fixable} 个问题。` });
  const unseen = flags.diff ? all.filter(({ fix, severity }) => !fix && severity !== "info").length : 0;
  if (unseen > 0) {
    terminal.note({
      en: `Run without --diff to see ${plural(unseen, "finding")} with no fix.`,
      zh: `去掉 --diff 可查看 ${unseen} 个无法自动修复的问题。`,
    });
  }
}
