import { errorJson, type SkillzError, toSkillzError, UsageError } from "../../lib/core/errors.ts";
import { plural } from "../../lib/core/locale.ts";
import type { Written } from "../../lib/place/output.ts";
import { leftOutLine } from "../../lib/report/left-out.ts";
import { defineCommand } from "../cli/command.ts";
import { OUTPUT_FLAGS, outputOptions } from "../output-flags.ts";

export default defineCommand({
  listed: ["author", 4],
  summary: { en: "Lint, bundle and zip skills", zh: "检查、打包并压缩技能" },
  usage: "[target…]",
  flags: {
    minify: { description: { en: "Make the script smaller", zh: "压缩脚本体积" } },
    "no-lint": { description: { en: "Check only what no skill can do without", zh: "只做最基本的检查" } },
    "no-pack": { description: { en: "Write no zip", zh: "不生成 zip" } },
    ...OUTPUT_FLAGS,
  },
  examples: ["skillz build", "skillz build daily-report --minify", "skillz build ./skills --out release"],
  async run(context, words, flags) {
    const { cwd, json, quiet, locale, terminal, showPath } = context;
    const { buildSkill } = await import("../../lib/build/build.ts");
    const { destinationFinder } = await import("../../lib/build/destination.ts");
    const { mapAhead } = await import("../../lib/build/each.ts");
    const { writeOutput } = await import("../../lib/place/output.ts");
    const { refreshEditorTypes } = await import("../../lib/build/types.ts");
    const { diagnosticJson, summarize } = await import("../../lib/report/findings.ts");
    const { zipOf } = await import("../../lib/skill/stage.ts");
    const { resolveTargets } = await import("../../lib/source/targets.ts");
    const { reportFindings, reportSaved, sizeText } = await import("../build-report.ts");

    const targets = resolveTargets(words, cwd);
    const { out, keepIn } = outputOptions(context, flags);
    const destinationOf = destinationFinder(targets, out);
    await refreshEditorTypes(targets.map(({ workspace }) => workspace));

    const results = [];
    const options = { lint: !flags["no-lint"], minify: flags.minify };
    for await (const [target, { skill, staged, diagnostics }] of mapAhead(targets, (target) =>
      buildSkill(target, options),
    )) {
      const { name, leftOut } = skill;
      if (!json) reportFindings(context, target.path, diagnostics);
      let written: Written | undefined;
      let error: SkillzError | undefined;
      try {
        if (staged) {
          const archive = flags["no-pack"] ? undefined : zipOf(staged);
          written = writeOutput({ name, files: staged.files, archive }, destinationOf(target, name), keepIn);
          reportSaved(context, written.saved);
          const size = archive ? [sizeText(archive.length)] : [];
          const details = terminal.say({
            en: [plural(staged.files.size, "file"), ...size].join(", "),
            zh: [`${staged.files.size} 个文件`, ...size].join("，"),
          });
          if (!json && !quiet) {
            terminal.print(
              `${terminal.paint.green("✓")} ${name}  ${showPath(written.archive ?? written.folder)}  ${terminal.paint.dim(details)}`,
            );
            if (leftOut.length > 0) terminal.print(`  ${terminal.paint.dim(terminal.say(leftOutLine(leftOut)))}`);
          }
        }
      } catch (thrown) {
        error = toSkillzError(thrown);
        terminal.fail(error);
      }
      if (!written && !json)
        terminal.print(`${terminal.paint.red("✗")} ${name}  ${terminal.say({ en: "not built", zh: "未构建" })}`);
      results.push({
        path: showPath(target.path),
        name,
        diagnostics,
        leftOut,
        written,
        error,
        shipped: [...(staged?.files.keys() ?? [])],
      });
    }

    const built = results.filter(({ written }) => written).length;
    if (json) {
      const skills = results.map(({ written, error, diagnostics, shipped, ...rest }) => ({
        ...rest,
        files: shipped,
        built: written !== undefined,
        folder: written && showPath(written.folder),
        archive: written?.archive && showPath(written.archive),
        diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
        error: error && errorJson(error, locale),
      }));
      terminal.json({ skills, summary: { ...summarize(results), built } });
    } else if (results.length > 1 && !quiet) {
      terminal.print({
        en: `Built ${built} of ${results.length} skills.`,
        zh: `共 ${results.length} 个技能，已构建 ${built} 个。`,
      });
    }
    return results.some(({ error }) => error instanceof UsageError) ? 2 : built === results.length;
  },
});
