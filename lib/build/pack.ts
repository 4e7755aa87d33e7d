// What `skillz pack` does: zips the folder that an earlier build left.

import { join } from "node:path";
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import { isFile, isFolder, resolveRealPath } from "../core/disk.ts";
import type { ErrorCode } from "../core/error-codes.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { hashFile, isSameContent, type SkillFile, textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { parentsOf, pathProblem } from "../core/paths.ts";
import { uploadRefusal } from "../hosts/upload.ts";
import { findWhatBreaksAlone } from "../lint/alone.ts";
import { lintEssentials } from "../lint/lint.ts";
import { writeOutput } from "../place/output.ts";
import { readReceipt, wasInterrupted } from "../place/receipt.ts";
import { ENTRY_FILE, isEntryName } from "../skill/manifest.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import type { Skill } from "../skill/skill.ts";
import { type StagedSkill, stage, zipChunksOf } from "../skill/stage.ts";
import { type AuthorChoice, authorChoices } from "../source/author-choice.ts";
import { openTarget } from "../source/open.ts";
import { findLastBuild } from "../source/output-folders.ts";
import { findTargets, type SkippedSkill, type Target } from "../source/targets.ts";
import { buildSkill } from "./build.ts";
import { type OutputOptions, outputPlanner } from "./destination.ts";
import { measureZip, type WrittenZip } from "./write-build.ts";

export type PackedSkill = { readonly path: string; readonly name: string } & (
  | {
      readonly zip: WrittenZip;
      /** Whether a build would now give something else. */
      readonly outdated: boolean;
      /** The copies of users' files that stood in the way. */
      readonly saved: readonly string[];
      /** What the skill refers to, and the zip lacks. */
      readonly diagnostics: readonly Diagnostic[];
      /** Why Claude.ai would refuse the zip, as a clause. */
      readonly uploadRefusal: Message | undefined;
    }
  | { readonly error: SkillzError }
);

export interface PackReport {
  readonly skills: readonly PackedSkill[];
  readonly skipped: readonly SkippedSkill[];
}

/** A skill that fails stops no other. */
export async function packTargets(words: readonly string[], options: OutputOptions): Promise<PackReport> {
  const { targets, skipped } = findTargets(words, options.cwd, { packagesOnly: true });
  const planner = outputPlanner(targets, options);
  const skills: PackedSkill[] = [];
  for (const target of targets) {
    const source = openTarget(target);
    const { name } = source;
    try {
      const folder = findBuiltFolder(target, name, options);
      if (pathProblem(name) || !isFolder(folder)) throw missingOutput(target, folder);
      // The skill is built again, in memory, to tell whether its sources have changed.
      const { staged: fresh } = await buildSkill(target, { lint: false, minify: readWasMinified(folder) });
      const staged = readBuiltSkill(folder, target, source, fresh?.files.get(BUNDLE_FILE));
      // Files that the user has added to the output do not count.
      const outdated = !fresh || [...fresh.files].some(([path, file]) => !isSameContent(file, staged.files.get(path)));
      const { zipParent, keepIn } = planner.reserve(target, name);
      const { saved } = writeOutput({ name, archive: () => zipChunksOf(staged) }, zipParent, keepIn);
      skills.push({
        path: target.path,
        name,
        zip: measureZip(join(zipParent, `${name}.zip`)),
        outdated,
        saved,
        diagnostics: findWhatBreaksAlone(target, source),
        uploadRefusal: uploadRefusal(name, staged.files)?.reason,
      });
    } catch (thrown) {
      skills.push({ path: target.path, name, error: toSkillzError(thrown) });
    }
  }
  return { skills, skipped };
}

/** In `out`, else where a build with no `out` leaves it. The folder may not exist. */
function findBuiltFolder(target: Target, name: string, { out, env }: OutputOptions): string {
  const usual = findLastBuild(target, name, env);
  return out === undefined || (!isFolder(join(out, name)) && isFolder(usual)) ? usual : join(out, name);
}

/** Throws where the folder is incomplete or damaged. */
function readBuiltSkill(
  folder: string,
  target: Target,
  source: Skill,
  freshScript: SkillFile | undefined,
): StagedSkill {
  if (wasInterrupted(resolveRealPath(folder)))
    throw incomplete(folder, { en: "Its last build did not finish.", zh: "上一次构建没有完成。" });
  const written = new Map(readReceipt(resolveRealPath(folder))?.files.map((file) => [file.path, file.sha256]));
  const included = new Set([...written.keys()].flatMap((path) => [path, ...parentsOf(path)]));
  const choiceOf = authorChoices({ include: target.config.build.include, exclude: [] });
  // What the build wrote is packed again, but a secret only where the author still includes it by name.
  const override = (path: string): AuthorChoice | undefined => {
    const isNamed = choiceOf(path) === "include" || (path === BUNDLE_FILE && freshScript?.includedByName);
    return isNamed ? "include" : included.has(path) ? "matched" : undefined;
  };
  const built = openTarget({ kind: "folder", path: folder }, { override });

  const ofSource = [...source.files.keys()].filter((path) => !isEntryName(path));
  const expected = [
    ENTRY_FILE,
    ...(source.hasBundle ? [BUNDLE_FILE] : []),
    ...(written.size > 0 ? written.keys() : ofSource),
  ];
  const missing = expected.find((path) => !built.files.has(path));
  if (missing !== undefined) throw incomplete(folder, { en: `${missing} is missing.`, zh: `缺少 ${missing}。` });
  const bundle = source.hasBundle ? built.files.get(BUNDLE_FILE) : undefined;
  if (bundle && (bundle.size === 0 || (written.has(BUNDLE_FILE) && written.get(BUNDLE_FILE) !== hashFile(bundle)))) {
    throw incomplete(folder, { en: `${BUNDLE_FILE} is not as it was built.`, zh: `${BUNDLE_FILE} 与构建时不一致。` });
  }
  // A build makes the bundle executable, but not every disk keeps that.
  const files = bundle ? new Map(built.files).set(BUNDLE_FILE, { ...bundle, executable: true }) : built.files;
  const { staged, problems } = stage({ ...built, files });
  const diagnostics = [...problems, ...lintEssentials(built, target.config.lint)];
  if (staged && !hasErrors(diagnostics)) return staged;
  throw incomplete(folder, diagnostics.find(({ severity }) => severity === "error")?.message);
}

function readWasMinified(folder: string): boolean {
  const script = join(folder, BUNDLE_FILE);
  const recorded = readReceipt(resolveRealPath(folder))?.minified;
  // Older receipts do not say. Only minifying drops the comment that names the entry.
  return recorded ?? (isFile(script) && !/^\/\/ .*\bmain\.ts$/m.test(textOf(diskFile(script))));
}

function missingOutput({ kind, path }: Target, folder: string): SkillzError {
  if (kind === "folder" && !readReceipt(resolveRealPath(path))) {
    return needsBuild("output_missing", { en: `${folder} has not been built.`, zh: `${folder} 尚未构建。` });
  }
  return new SkillzError(
    "output_missing",
    { en: `${path} is itself the output of a build.`, zh: `${path} 本身就是构建产物。` },
    { hint: { en: "Name the skill that it was built from.", zh: "请指定它的源技能。" } },
  );
}

function incomplete(folder: string, cause: Message | undefined): SkillzError {
  const fact = { en: `${folder} is not a whole skill.`, zh: `${folder} 不是完整的技能。` };
  return needsBuild("output_incomplete", joinSentences(fact, cause));
}

function needsBuild(code: ErrorCode, wording: Message): SkillzError {
  return new SkillzError(code, wording, { hint: { en: "Run skillz build first.", zh: "请先运行 skillz build。" } });
}
