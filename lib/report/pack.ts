import type { PackReport } from "../build/pack.ts";
import { errorJson } from "../core/errors.ts";
import { sizeText, writeWarnings } from "./build.ts";
import { line, type Reporter } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

export const packReporter: Reporter<PackReport> = {
  *text({ skills, skipped }, { paint, quiet, showPath }) {
    for (const skill of quiet ? [] : skills) {
      if ("error" in skill) continue;
      const { name, zip } = skill;
      yield line.result(`${paint.green("✓")} ${name}  ${showPath(zip.path)}  ${paint.dim(sizeText(zip.bytes))}`);
    }
    yield* skippedLines(skipped);
  },

  *notices({ skills }, view) {
    for (const skill of skills) {
      if ("error" in skill) {
        yield line.error(skill.error);
        continue;
      }
      yield* writeWarnings(skill, view);
      if (!skill.outdated) continue;
      yield line.warning({
        en: `${skill.name} has changed since it was built. Run skillz build to pack the change.`,
        zh: `${skill.name} 在构建之后有过改动。请运行 skillz build 以包含这些改动。`,
      });
    }
  },

  json: ({ skills, skipped }, view) => ({
    skills: skills.map((skill) => ({
      path: view.showPath(skill.path),
      name: skill.name,
      ...("error" in skill
        ? { packed: false, error: errorJson(skill.error, view.locale) }
        : { packed: true, archive: view.showPath(skill.zip.path), outdated: skill.outdated }),
    })),
    skipped: skippedJson(skipped, view),
  }),

  exitCode: ({ skills }) => (skills.some((skill) => "error" in skill) ? 1 : 0),
};
