import { SkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import { type Files, filesOf, type SkillFile } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { compareText } from "../core/paths.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { isAdvertised } from "./advertised.ts";

/** What a shelf keeps under an id. The name and description stand beside the files, which may lack frontmatter. */
export interface ShelfContent {
  readonly name: string;
  readonly description: string;
  readonly files: Files;
}

interface Revised {
  readonly id: string;
  /** A whole number above 0 that differs after each change to the skill. */
  readonly revision: number;
  /** ISO 8601. */
  readonly updatedAt: string;
}

export interface ShelvedSkill extends ShelfContent, Revised {
  /** Set where `files` is only a part of the skill: see `UpdateOptions.onlyPath`. */
  readonly isPartial?: true;
}

export interface ShelfEntry extends Omit<ShelvedSkill, "files" | "isPartial"> {
  readonly paths: readonly string[];
}

export interface AnalyzedEntry extends Omit<ShelfEntry, "paths"> {
  /** From `analyzeSkill`. */
  readonly analysis: Uint8Array;
}

/** Undefined stands for no skill: as `old` it is a creation, as the result a deletion. Throw to refuse. */
export type ShelfEdit = (old: ShelvedSkill | undefined) => ShelfContent | undefined;

export interface UpdateOptions {
  /** Who, for the history: a client's name or a user's. */
  readonly author?: string | undefined;
  /**
   * The one file that the edit writes. A shelf may then pass it just the entry file and the files whose paths clash
   * with that one, and keep the rest as they are. Otherwise each write would cost more than the last, and saving a
   * skill file by file would be quadratic.
   */
  readonly onlyPath?: string | undefined;
  /** A rename creates the new id with this set to the old one, and then deletes that. */
  readonly renamedFrom?: string | undefined;
}

export interface UpdateResult {
  /** After the update. A deletion has one too; a skill that never existed has 0. */
  readonly revision: number;
  /** False where the result equalled what was there, and nothing was written. */
  readonly changed: boolean;
}

/** A place that holds skills by id. */
export interface Shelf {
  /** In the order of the ids. */
  list(): ShelfEntry[];
  open(id: string): ShelvedSkill | undefined;
  /** The one write: all of it happens or none, and no other write comes between `old` and the result. */
  update(id: string, edit: ShelfEdit, message?: string, options?: UpdateOptions): UpdateResult;
  readonly history?: History;
  /** Where the skill lies, on a shelf of folders. */
  folderOf?(id: string): string | undefined;
  /** On a shelf that has parsed it already. */
  frontmatterOf?(id: string): Readonly<Record<string, unknown>> | undefined;
  /** The ids whose SKILL.md holds this text, on a shelf that can tell without opening each skill. */
  idsMentioning?(text: string): readonly string[];
  /** Takes in what others have changed, where the shelf does not see that by itself. `keepCurrent` calls it. */
  refresh?(): void;
  /**
   * The ids that changed since the call that returned `mark`, so that a reader need not list a large shelf again.
   * They are undefined where the shelf cannot tell.
   */
  changedSince?(mark: unknown): { readonly mark: unknown; readonly ids: readonly string[] | undefined };
  /** Those of the skills that the shelf keeps analysed for search. */
  analyzed?(ids: readonly string[]): AnalyzedEntry[];
}

/** A shelf that can make several updates as one, as a store does. */
export interface BatchShelf extends Shelf {
  /** The updates in `work` reach the disk together, which is also quicker. If `work` throws, none is kept. */
  together<T>(work: () => T): T;
}

/** A file as it was before something replaced or deleted it. */
export interface FileVersion {
  readonly versionId: number;
  readonly id: string;
  readonly path: string;
  readonly replacedAt: string;
  /** The change that replaced it. Undefined where it is older than the shelf's record of changes. */
  readonly replacedBy: number | undefined;
  readonly file: SkillFile;
}

export interface PathChange {
  readonly path: string;
  readonly kind: "added" | "modified" | "deleted";
}

/** One update of one skill. Change N gives revision N. */
export interface ShelfChange {
  readonly revision: number;
  readonly action: "create" | "edit" | "delete";
  readonly createdAt: string;
  readonly message: string | undefined;
  readonly author?: string | undefined;
  /** The id that the skill had before, where this change created it by a rename. */
  readonly renamedFrom?: string | undefined;
  /** The id that the skill has since, where this change deleted it by a rename. */
  readonly renamedTo?: string | undefined;
  /** Each is set where this change gave it a new value. */
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly paths: readonly PathChange[];
}

export interface HistoryQuery {
  readonly path?: string | undefined;
  readonly limit?: number | undefined;
  readonly offset?: number | undefined;
}

/** Lists come newest first, and outlive the skill's deletion. */
export interface History {
  versions(id: string, query?: HistoryQuery): FileVersion[];
  version(versionId: number): FileVersion | undefined;
  changes(id: string, query?: HistoryQuery): ShelfChange[];
  /** The number of the last change, or 0. */
  latest(id: string): number;
  /** Undefined where the skill did not exist at that revision. */
  at(id: string, revision: number): ShelfContent | undefined;
}

/** Whether the skill exists or once did. One that was deleted before changes were recorded has versions only. */
export function hasPast(history: History, id: string): boolean {
  return history.latest(id) > 0 || history.versions(id, { limit: 1 }).length > 0;
}

function sameFile(a: SkillFile, b: SkillFile): boolean {
  return a === b || (a.size === b.size && a.executable === b.executable && Buffer.compare(a.read(), b.read()) === 0);
}

/** In path order. */
export function changedPaths(before: Files = new Map(), after: Files = new Map()): PathChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].sort(compareText).flatMap((path): PathChange[] => {
    const [old, next] = [before.get(path), after.get(path)];
    if (old && next) return sameFile(old, next) ? [] : [{ path, kind: "modified" }];
    return [{ path, kind: old ? "deleted" : "added" }];
  });
}

/** What an update has to write, or undefined where it has nothing to. */
export function differenceOf(old: ShelfContent | undefined, next: ShelfContent | undefined): PathChange[] | undefined {
  const paths = changedPaths(old?.files, next?.files);
  return paths.length > 0 || old?.name !== next?.name || old?.description !== next?.description ? paths : undefined;
}

export function withFile(files: Files | undefined, path: string, file: SkillFile): Files {
  return filesOf([...(files ?? []), [path, file]]);
}

export function withoutFile(files: Files, path: string): Files {
  return new Map([...files].filter(([kept]) => kept !== path));
}

export function openOrThrow(shelf: Shelf, id: string): ShelvedSkill {
  const skill = shelf.open(id);
  if (!skill) throw noSuchSkill(shelf, id);
  return skill;
}

/** One damaged skill must not fail every search or listing. */
export function openUnlessDamaged(shelf: Shelf, id: string): ShelvedSkill | undefined {
  try {
    return shelf.open(id);
  } catch (error) {
    if (error instanceof SkillzError && error.code === "store_damaged") return undefined;
    throw error;
  }
}

/** The most characters of an unknown id or path that an error repeats. */
const MAX_SHOWN = 200;

export function noSuchSkill(shelf: Shelf, id: string): SkillzError {
  const shown = shorten(id, MAX_SHOWN);
  const wording = { en: `There is no skill "${shown}".`, zh: `找不到技能“${shown}”。` };
  const hint = shelf.history && hasPast(shelf.history, id) ? whereItWent(shelf.history, id) : whatWasMeant(shelf, id);
  return new SkillzError("not_found", wording, { hint });
}

/** Set where the last change to `id` was a rename. */
export function newIdOf(history: History | undefined, id: string): string | undefined {
  return history?.changes(id, { limit: 1 })[0]?.renamedTo;
}

function whereItWent(history: History, id: string): Message {
  const newId = newIdOf(history, id);
  if (newId) return { en: `It was renamed to "${newId}".`, zh: `它已重命名为“${newId}”。` };
  return {
    en: "It was deleted. Revert to a version from its history to bring it back.",
    zh: "它已被删除。恢复其历史中的任一版本即可找回。",
  };
}

function whatWasMeant(shelf: Shelf, id: string): Message {
  const entries = shelf.list();
  const near = closest(
    id,
    entries.map((entry) => entry.id),
  );
  const meant = entries.find(({ name }) => name === id) ?? entries.find((entry) => entry.id === near);
  if (meant && isAdvertised(shelf, meant)) return didYouMean(meant.id);
  return { en: "List or search the skills to find its id.", zh: "请列出或搜索技能，以找到它的 id。" };
}

export function fileOrThrow({ id, files }: Pick<ShelvedSkill, "id" | "files">, path: string): SkillFile {
  const file = files.get(path);
  if (file) return file;
  const meant = closest(path, files.keys());
  const some = [...files.keys()].slice(0, 8).join(", ") + (files.size > 8 ? ", …" : "");
  const hint = meant ? didYouMean(meant) : { en: `Its files: ${some || "none"}`, zh: `现有文件：${some || "无"}` };
  const shown = shorten(path, MAX_SHOWN);
  const wording = { en: `The skill "${id}" has no file "${shown}".`, zh: `技能“${id}”中没有文件“${shown}”。` };
  throw new SkillzError("not_found", wording, { hint });
}
