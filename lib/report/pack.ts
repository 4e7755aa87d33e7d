import type { PackReport } from "../build/pack.ts";
import { diagnosticJson } from "../core/diagnostic.ts";
import { errorJson } from "../core/errors.ts";
import { sizeText, uploadRefusalNote, writeWarnings } from "./build.ts";
import { findingLines } from "./folder-findings.ts";
import { line, type Reporter } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

export const packReporter: Reporter<PackReport> = {
  *text({ skills, skipped }, view) {
    const { paint, quiet, showPath, say } = view;
    for (const skill of quiet ? [] : skills) {
      if ("error" in skill) continue;
      const { path, name, zip, diagnostics, uploadRefusal } = skill;
      yield* findingLines(view, path, diagnostics);
      yield line.result(`${paint.green("✓")} ${name}  ${showPath(zip.path)}  ${paint.dim(sizeText(zip.bytes))}`);
      if (uploadRefusal) yield line.result(`  ${paint.dim(say(uploadRefusalNote(uploadRefusal)))}`);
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
        : {
            packed: true,
            archive: view.showPath(skill.zip.path),
            outdated: skill.outdated,
            diagnostics: skill.diagnostics.map((found) => diagnosticJson(found, view.locale)),
            uploadRefusal: skill.uploadRefusal && view.say(skill.uploadRefusal),
          }),
    })),
    skipped: skippedJson(skipped, view),
  }),

  exitCode: ({ skills }) => (skills.some((skill) => "error" in skill) ? 1 : 0),
};
