import type { Diagnostic } from "../core/diagnostic.ts";
import { resolveRealPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { joinSentences, plural } from "../core/locale.ts";
import { lintTarget } from "../lint/lint.ts";
import type { UpdateResult } from "../shelf/shelf.ts";
import type { LeftOut } from "../skill/shipping.ts";
import type { Bundler } from "../source/bundle-and-stage.ts";
import { findTargets, type SkippedSkill } from "../source/targets.ts";
import { folderKey } from "./folders.ts";
import { findOverwritten, type Overwritten } from "./overwritten.ts";
import { type PreparedSkill, prepareSkill } from "./prepare.ts";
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
  /** The changes of others that this save undid. */
  readonly overwritten: Overwritten | undefined;
}

export interface ImportReport {
  readonly skills: readonly ImportedSkill[];
  readonly skipped: readonly SkippedSkill[];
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

  function save({ target: { kind, path }, skill, id, files, diagnostics }: PreparedSkill): ImportedSkill {
    const { name, manifest, leftOut } = skill;
    const unsaved = {
      path,
      id,
      name,
      diagnostics,
      leftOut,
      result: undefined,
      replaces: undefined,
      overwritten: undefined,
    };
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
    const folder = kind === "folder" ? folderKey(path) : undefined;
    const overwritten = result.changed && !replaces ? findOverwritten(store, id, result.revision, folder) : undefined;
    if (folder !== undefined) {
      store.folders.deleteOthers(folder, id);
      store.folders.set(folder, id, result.revision);
    }
    return { ...unsaved, result, replaces, overwritten };
  }

  const storePath = resolveRealPath(store.path);
  const skills: ImportedSkill[] = [];
  let batch: PreparedSkill[] = [];
  let bytes = 0;
  for (const target of targets) {
    const prepared = await prepareSkill(target, { ...options, storePath });
    const findings = prepared.files ? lintTarget(target, prepared.skill) : [];
    batch.push({ ...prepared, diagnostics: [...findings, ...prepared.diagnostics] });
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
