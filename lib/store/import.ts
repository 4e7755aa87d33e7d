import { join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { hasErrors } from "../core/diagnostic.ts";
import { resolveRealPath } from "../core/disk.ts";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import { assertPathLength, type Files, fileOf } from "../core/files.ts";
import { joinSentences, plural } from "../core/locale.ts";
import { isWithin } from "../core/paths.ts";
import { lintTarget } from "../lint/lint.ts";
import { type UpdateResult, withFile } from "../shelf/shelf.ts";
import { toValidName } from "../skill/name.ts";
import { BUNDLE_FILE, type LeftOut } from "../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import { leakProblems } from "../skill/stage.ts";
import { type Bundler, bundleAndStage } from "../source/bundle-and-stage.ts";
import { openTarget } from "../source/open.ts";
import { databasePathOf } from "../source/store-file.ts";
import { findTargets, type SkippedSkill, type Target } from "../source/targets.ts";
import { BACKUP_INFIX } from "./database.ts";
import type { Store } from "./store.ts";
import { assertId } from "./update.ts";

export interface ImportOptions {
  /** Folders, archives or names, as they were typed. */
  readonly words: readonly string[];
  readonly cwd: string;
  readonly id?: string | undefined;
  readonly message?: string | undefined;
  readonly bundler: Bundler;
}

export interface ImportedSkill {
  readonly path: string;
  readonly id: string | undefined;
  readonly name: string;
  /** Undefined where the skill was not saved. `diagnostics` then says why; otherwise they are advice. */
  readonly result: UpdateResult | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly leftOut: readonly LeftOut[];
  /** The path of an earlier target with the same id. */
  readonly replaces: string | undefined;
}

export interface ImportReport {
  readonly skills: readonly ImportedSkill[];
  readonly skipped: readonly SkippedSkill[];
}

interface PreparedSkill {
  readonly target: Target;
  readonly skill: Skill;
  readonly id: string | undefined;
  /** Undefined where the skill is refused. */
  readonly files: Files | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Several skills share one commit, since each commit waits for the disk. These limits keep other writers' waits short. */
const BATCH = { skills: 64, bytes: 16 * 2 ** 20 };

/** Saves what each target ships, as one change a skill. A skill that is refused stops no other. */
export async function importSkills(store: Store, options: ImportOptions): Promise<ImportReport> {
  const { targets, skipped } = findTargets(options.words, options.cwd);
  if (options.id !== undefined && targets.length > 1) {
    throw new UsageError("bad_usage", {
      en: `--id names one skill, but ${targets.length} were found.`,
      zh: `--id 只能用于单个技能，但找到了 ${targets.length} 个。`,
    });
  }
  if (options.id !== undefined) assertId(options.id);
  const pathsById = new Map<string, string>();

  function save({ target: { path }, skill, id, files, diagnostics }: PreparedSkill): ImportedSkill {
    const { name, manifest, leftOut } = skill;
    const unsaved = { path, id, name, diagnostics, leftOut, result: undefined, replaces: undefined };
    if (id === undefined || !files) return unsaved;
    // Where the frontmatter has no name or description, the stored one stays.
    const result = store.update(
      id,
      (old) => ({
        name: manifest?.name ?? old?.name ?? name,
        description: manifest?.description ?? old?.description ?? "",
        files,
      }),
      options.message,
    );
    const replaces = result.changed ? pathsById.get(id) : undefined;
    pathsById.set(id, path);
    return { ...unsaved, result, replaces };
  }

  const storePath = resolveRealPath(store.path);
  const skills: ImportedSkill[] = [];
  let batch: PreparedSkill[] = [];
  let bytes = 0;
  for (const target of targets) {
    const prepared = await prepare(target, withoutStore(openTarget(target), target, storePath), options);
    batch.push(prepared);
    for (const file of prepared.files?.values() ?? []) bytes += file.size;
    if (batch.length < BATCH.skills && bytes < BATCH.bytes && target !== targets.at(-1)) continue;
    try {
      skills.push(...(batch.some(({ files }) => files) ? store.together(() => batch.map(save)) : batch.map(save)));
    } catch (error) {
      throw mentioningSaved(error, skills.filter(({ result }) => result?.changed).length);
    }
    [batch, bytes] = [[], 0];
  }
  return { skills, skipped };
}

/** A failure of the store ends the command with no report, but the batches before it are kept. */
function mentioningSaved(error: unknown, count: number): unknown {
  if (count === 0 || !(error instanceof SkillzError)) return error;
  const saved = { en: `Before that, it had saved ${plural(count, "skill")}.`, zh: `此前已保存 ${count} 个技能。` };
  return new SkillzError(error.code, joinSentences(error.wording, saved), { hint: error.hint, cause: error });
}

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

async function prepare(target: Target, skill: Skill, options: ImportOptions): Promise<PreparedSkill> {
  const id = options.id ?? toValidName(skill.name) ?? toValidName(skill.folderName);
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
    return { target, skill, id, files, diagnostics: [...lintTarget(target, loaded), ...bundle.diagnostics] };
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
