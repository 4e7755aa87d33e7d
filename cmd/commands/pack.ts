import { errorJson, toSkillzError } from "../../lib/core/errors.ts";
import { openTarget } from "../../lib/source/open.ts";
import { defineCommand } from "../cli/command.ts";
import { OUTPUT_FLAGS, outputOptions } from "../output-flags.ts";

export default defineCommand({
  listed: ["author", 5],
  summary: { en: "Zip what was built", zh: "把构建产物压缩成 zip" },
  usage: "[target…]",
  flags: OUTPUT_FLAGS,
  examples: ["skillz pack daily-report", "skillz pack --out release"],
  async run(context, words, flags) {
    const { cwd, json, quiet, locale, terminal, showPath } = context;
    const { destinationFinder } = await import("../../lib/build/destination.ts");
    const { writeOutput } = await import("../../lib/place/output.ts");
    const { readOutput } = await import("../../lib/build/pack.ts");
    const { zipOf } = await import("../../lib/skill/stage.ts");
    const { resolveTargets } = await import("../../lib/source/targets.ts");
    const { reportSaved, sizeText } = await import("../build-report.ts");

    const targets = resolveTargets(words, cwd);
    const { out, keepIn } = outputOptions(context, flags);
    const destinationOf = destinationFinder(targets, out);
    const skills = [];
    for (const target of targets) {
      const source = openTarget(target);
      const entry = { path: showPath(target.path), name: source.name };
      try {
        const { staged, outdated } = await readOutput(target, source, out);
        const bytes = zipOf(staged);
        const written = writeOutput({ name: source.name, archive: bytes }, destinationOf(target, source.name), keepIn);
        const archive = showPath(written.archive ?? "");
        reportSaved(context, written.saved);
        if (outdated) {
          terminal.warn({
            en: `${source.name} has changed since it was built. Run skillz build to pack the change.`,
            zh: `${source.name} 在构建之后有过改动。请运行 skillz build 以包含这些改动。`,
          });
        }
        if (!json && !quiet)
          terminal.print(
            `${terminal.paint.green("✓")} ${source.name}  ${archive}  ${terminal.paint.dim(sizeText(bytes.length))}`,
          );
        skills.push({ ...entry, packed: true, archive, outdated });
      } catch (thrown) {
        const error = toSkillzError(thrown);
        terminal.fail(error);
        skills.push({ ...entry, packed: false, error: errorJson(error, locale) });
      }
    }
    if (json) terminal.json({ skills });
    return skills.every(({ packed }) => packed);
  },
});
