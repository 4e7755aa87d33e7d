import { SkillzError } from "../../lib/core/errors.ts";
import { textOf } from "../../lib/core/files.ts";
import { DEFAULT_HOSTS, parseHostIds } from "../../lib/hosts/table.ts";
import { destinationsFor } from "../../lib/install/destinations.ts";
import { installSkill } from "../../lib/install/install.ts";
import { diagnosticJson } from "../../lib/report/findings.ts";
import { leftOutLine } from "../../lib/report/left-out.ts";
import { ENTRY_FILE } from "../../lib/skill/manifest.ts";
import type { LeftOut, LeftOutReason } from "../../lib/skill/shipping.ts";
import type { StagedSkill } from "../../lib/skill/stage.ts";
import { reportFindings } from "../build-report.ts";
import { defineCommand } from "../cli/command.ts";
import { STORE_FLAG } from "../cli/flags.ts";
import { withProgress } from "../cli/progress.ts";
import type { Source } from "../install-sources.ts";
import { survey } from "../installed.ts";
import { attempt, outcomeJson, PLACEMENT_FLAGS, placementOptions } from "../placements.ts";

/** A skill that was never built may count on these at run time. */
const MAY_BE_MISSED: readonly LeftOutReason[] = ["private", "tooling"];

export default defineCommand({
  listed: ["use", 5],
  summary: { en: "Build a skill and put it where agents look", zh: "构建技能并放到智能体会读取的位置" },
  usage: "<target…>",
  flags: {
    ...PLACEMENT_FLAGS,
    "no-lint": { description: { en: "Do not lint a workspace skill first", zh: "安装工作区技能前不运行 lint" } },
    store: STORE_FLAG,
  },
  examples: [
    "skillz install daily-report",
    "skillz install ./pdf.zip --global --host claude-code",
    "skillz install ./skills --dry-run",
    "skillz install store:daily-report",
  ],
  async run(context, words, flags) {
    const { cwd, env, json, locale, terminal } = context;
    const { mapSources } = await import("../install-sources.ts");
    const { reasonsInFiles, reasonsOnDisk, warningsOf } = await import("../install-warnings.ts");
    const chosen = parseHostIds(flags.host);
    const hosts = chosen.length > 0 ? chosen : DEFAULT_HOSTS;
    const destinations = destinationsFor({ hosts, global: flags.global, cwd, env });
    const dryRun = flags["dry-run"];

    const labels = new Map<string, string>();
    const install = ({ label, path, name, leftOut, staged, diagnostics }: Source) => {
      if (path !== undefined && !json) reportFindings(context, path, diagnostics);
      const outcome = attempt(context, name, dryRun, () => {
        if (!staged) throw notBuilt(label);
        const other = labels.get(name.toLowerCase());
        if (other !== undefined) throw sameName(name, other, label);
        labels.set(name.toLowerCase(), label);
        return installSkill(staged, destinations, { ...placementOptions(context, flags), source: path });
      });
      const missed = staged ? missedBy(staged, leftOut) : [];
      if (missed.length > 0 && !outcome.error && !json) terminal.note(`  ${terminal.say(leftOutLine(missed))}`);
      const predicted = dryRun && staged && !outcome.error ? [...reasonsInFiles(staged, hosts)] : [];
      return { label, outcome, leftOut, diagnostics, predicted };
    };
    const results = await withProgress(context, { label: { en: "Installing", zh: "正在安装" } }, ({ signal }) =>
      mapSources(context, words, { lint: !flags["no-lint"], store: flags.store, signal }, install),
    );

    const copies = dryRun ? [] : (await survey(context, hosts)).copies;
    const skills = results.map(({ label, outcome, leftOut, diagnostics, predicted }) => {
      const found = reasonsOnDisk(context, outcome.placements, copies, hosts);
      const warnings = warningsOf(outcome.name, [...predicted, ...found]);
      for (const { message } of warnings) terminal.warn(message);
      return {
        path: label,
        ...outcomeJson(outcome, context),
        leftOut,
        warnings: warnings.map(({ hosts, message }) => ({ hosts, message: terminal.say(message) })),
        diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
      };
    });
    if (json) terminal.json({ dryRun, skills });
    return results.every(({ outcome }) => !outcome.error);
  },
});

function missedBy({ files }: StagedSkill, leftOut: readonly LeftOut[]): LeftOut[] {
  const entry = files.get(ENTRY_FILE);
  const text = entry && leftOut.length > 0 ? textOf(entry) : "";
  return leftOut.filter(({ reason, path }) => MAY_BE_MISSED.includes(reason) || text.includes(path));
}

function notBuilt(label: string): SkillzError {
  return new SkillzError("invalid_skill", {
    en: `${label} has errors, and is not installed.`,
    zh: `${label} 有错误，未安装。`,
  });
}

function sameName(name: string, first: string, second: string): SkillzError {
  return new SkillzError(
    "duplicate_skill",
    {
      en: `${second} is not installed, because ${first} has the name "${name}" too.`,
      zh: `${second} 未安装，因为 ${first} 的名称也是“${name}”。`,
    },
    { hint: { en: "Name only the one that you want.", zh: "请只指定需要的那一个。" } },
  );
}
