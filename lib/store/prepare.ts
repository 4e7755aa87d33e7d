// From a folder or an archive to the files that the store keeps of it.
import { join } from "node:path";
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import { assertPathLength, type Files, fileOf } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import { withFile } from "../shelf/shelf.ts";
import { toValidName } from "../skill/name.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import { leakProblems } from "../skill/stage.ts";
import { type Bundler, bundleAndStage } from "../source/bundle-and-stage.ts";
import { openTarget } from "../source/open.ts";
import { databasePathOf } from "../source/store-file.ts";
import type { Target } from "../source/targets.ts";
import { BACKUP_INFIX } from "./copies.ts";

export interface PreparedSkill {
  readonly target: Target;
  /** Unless it is refused, its files are in memory, as they were on the disk. */
  readonly skill: Skill;
  readonly id: string | undefined;
  /** Undefined where the skill is refused. */
  readonly files: Files | undefined;
  /** Why it is refused, or else the bundler's advice. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface PrepareOptions {
  /** The store's real path. */
  readonly storePath: string;
  readonly id?: string | undefined;
  readonly bundler: Bundler;
}

export const defaultId = ({ name, folderName }: Skill): string | undefined =>
  toValidName(name) ?? toValidName(folderName);

/** Opening knows a store by its header. A registry that is not yet migrated has none, nor has the copy of one. */
function withoutStore(skill: Skill, { realPath }: Target, storePath: string): Skill {
  if (!isWithin(realPath, storePath)) return skill;
  const files = new Map(skill.files);
  const leftOut = [...skill.leftOut];
  for (const path of skill.files.keys()) {
    const place = databasePathOf(join(realPath, path));
    if (place !== storePath && !place.startsWith(storePath + BACKUP_INFIX)) continue;
    files.delete(path);
    leftOut.push({ path, reason: "store" });
  }
  return { ...skill, files, leftOut };
}

export async function prepareSkill(target: Target, options: PrepareOptions): Promise<PreparedSkill> {
  const skill = withoutStore(openTarget(target), target, options.storePath);
  const id = options.id ?? defaultId(skill);
  const refused = (diagnostics: readonly Diagnostic[]): PreparedSkill => ({
    target,
    skill,
    id,
    files: undefined,
    diagnostics,
  });
  if (!skill.manifest) return refused(skill.problems);
  if (id === undefined) return refused([noId(skill.name, skill.manifest.file)]);
  try {
    // Each file is read once, now: the bytes that are checked are those that are saved, and no lock is held meanwhile.
    const loaded = { ...skill, files: loadFiles(skill.files) };
    const { bundle, staged, problems } = await bundleAndStage(target, loaded, options.bundler);
    if (hasErrors(bundle.diagnostics)) return refused(bundle.diagnostics);
    if (bundle.script && skill.files.has(BUNDLE_FILE)) return refused(problems);
    // A skill that cannot ship yet is still somebody's work, and is saved unless that would leak something.
    const leaks = staged ? [] : leakProblems(loaded, bundle.script);
    if (leaks.length > 0) return refused(leaks);
    const files = staged?.files ?? (bundle.script ? withFile(loaded.files, BUNDLE_FILE, bundle.script) : loaded.files);
    return { target, skill: loaded, id, files, diagnostics: bundle.diagnostics };
  } catch (error) {
    return refused([errorToDiagnostic(toSkillzError(error))]);
  }
}

function loadFiles(files: Files): Files {
  for (const path of files.keys()) assertPathLength(path);
  return new Map(
    Array.from(files, ([path, file]) => [
      path,
      { ...fileOf(file.read(), file.executable), ...(file.includedByName && { includedByName: true }) },
    ]),
  );
}

function noId(name: string, file: string): Diagnostic {
  return {
    rule: "name-invalid",
    severity: "error",
    file,
    message: { en: `No kebab-case id can be made from "${name}".`, zh: `无法由“${name}”生成 kebab-case 格式的 id。` },
    hint: { en: "Choose one with --id, such as --id daily-report.", zh: "请用 --id 指定，例如 --id daily-report。" },
  };
}
