// agent-skillz/store: what the agent tools do, as functions. These return everything, where a tool returns a page.

import { MANUAL_ONLY_KEY } from "../catalog/entries.ts";
import { budgetedCatalog, type CatalogOptions } from "../catalog/render.ts";
import { type DiagnosticJson, diagnosticJson } from "../core/diagnostic.ts";
import { keepAdvertised, listAdvertised } from "../shelf/advertised.ts";
import { searchAdvertised } from "../shelf/advertised-search.ts";
import { type DiffRequest, diffRevisions } from "../shelf/diff.ts";
import { skillAt } from "../shelf/history.ts";
import type { MoveRequest } from "../shelf/move.ts";
import type { EditRequest } from "../shelf/passage.ts";
import {
  type ChangeRecord,
  changeRecord,
  type ListingRecord,
  listingRecord,
  type SearchRecord,
  type SkillRecord,
  searchRecord,
  skillRecord,
  type VersionRecord,
  versionRecord,
} from "../shelf/records.ts";
import { type RevertRequest, revert } from "../shelf/revert.ts";
import type { BatchShelf } from "../shelf/shelf.ts";
import { deleteFromShelf, type SaveRequest, type ShelfWrite, type WriteRequest } from "../shelf/writes.ts";
import { defaultStorePath, storeAt } from "../store/store.ts";
import { type ObjectSchema, parseInput } from "../tools/input.ts";
import { type CheckedWrite, editFile, moveAndCheck, saveFile } from "../tools/save.ts";
import { INPUTS } from "../tools/schemas.ts";
import { type SkillTools, type SkillToolsOptions, skillTools } from "../tools/toolset.ts";

export type { ErrorCode as SkillzErrorCode } from "../core/error-codes.ts";
export { isSkillzError, LibraryError as SkillzError } from "../core/errors.ts";
export type { FileRecord } from "../shelf/records.ts";
export type { PathChange } from "../shelf/shelf.ts";
export type { ToolParameters } from "../tools/tool.ts";
export type { ToolAnswer } from "../tools/toolset.ts";
export type {
  CatalogOptions,
  ChangeRecord,
  DiagnosticJson,
  DiffRequest,
  EditRequest,
  ListingRecord,
  MoveRequest,
  RevertRequest,
  SaveRequest,
  ShelfWrite,
  SkillRecord,
  SkillTools,
  SkillToolsOptions,
  VersionRecord,
  WriteRequest,
};

export interface Located {
  id: string;
  path?: string | undefined;
}

export interface Limited {
  limit?: number | undefined;
}

export interface ListedSkill extends ListingRecord {
  /** Only on a skill that a model may not invoke, so that `renderSkillCatalog` leaves it out. */
  metadata?: { "disable-model-invocation": true };
}

export type SearchResult = SearchRecord & { source: "skills registry"; metadata: { skill_id: string } };

export interface SaveResult extends ShelfWrite {
  /** Set where the write made the skill unloadable, or cut much of the file. */
  warning?: string;
  diagnostics: DiagnosticJson[];
}

export interface StoreOptions {
  /** Whom the history names for a write: the user's login name by default. */
  readonly author?: string | undefined;
}

/** Each function rejects with a SkillzError, whose `code` is stable. */
export interface SkillStore {
  /** The SQLite file. */
  readonly path: string;
  /** For `agent-skillz/chat`. Its own members may change between releases. */
  readonly shelf: BatchShelf;
  /** The list of skills for the system prompt, by id, within 8,000 characters unless `budget` says otherwise. */
  catalog(options?: CatalogOptions): string;
  /** Tools with which a model finds, reads and edits the skills. */
  tools(options?: SkillToolsOptions): SkillTools;
  skillList(input?: object): Promise<ListedSkill[]>;
  /** Leaves out the skills that a model may not invoke. */
  skillSearch(input?: { query?: string | undefined } & Limited): Promise<{ results: SearchResult[] }>;
  skillGet(input: Located & { revision?: number | undefined }): Promise<SkillRecord>;
  skillSave(input: SaveRequest): Promise<SaveResult>;
  skillEdit(input: EditRequest): Promise<SaveResult>;
  skillMove(input: MoveRequest): Promise<SaveResult>;
  skillDelete(input: Located & WriteRequest): Promise<ShelfWrite>;
  /** The earlier contents of single files, newest first. */
  skillHistory(input: Located & Limited): Promise<VersionRecord[]>;
  /** The saves, newest first. A `revision` from here is a `to` for skillRevert. */
  skillChanges(input: Located & Limited): Promise<ChangeRecord[]>;
  skillDiff(input: DiffRequest): Promise<{ from: number; to: number; patch: string }>;
  skillRevert(input: RevertRequest): Promise<ShelfWrite & { path?: string }>;
  /** Lets go of the file. A later call opens it again. */
  close(): void;
}

function saveResult({ warning, written, diagnostics }: CheckedWrite): SaveResult {
  const worded = diagnostics.map((found) => diagnosticJson(found, "en"));
  return { ...(warning && { warning: warning.en }), ...written, diagnostics: worded };
}

/** The file is created by the first save. With no path, it is SKILLZ_STORE or the one in the user's data folder. */
export function openStore(
  path: string = defaultStorePath(process.env, process.cwd()),
  { author }: StoreOptions = {},
): SkillStore {
  const store = storeAt(path, { env: process.env });
  /** A model cannot name the author of its write, but a program can. */
  function parseWrite<Input extends ObjectSchema>(schema: Input, input: Pick<WriteRequest, "author">) {
    const { author: named = author, ...rest } = { ...input };
    return { ...parseInput(schema, typeof input === "object" ? rest : input), author: named };
  }
  return {
    path: store.path,
    shelf: store,
    close: store.close,
    catalog: (options) =>
      budgetedCatalog(
        listAdvertised(store).map(({ id, description }) => ({ name: id, description })),
        options,
      ),
    tools: (options) => skillTools(store, { ...options, author: options?.author ?? author }),
    async skillList() {
      const all = store.list();
      const advertised = new Set(keepAdvertised(store, all));
      return all.map((entry) => ({
        ...listingRecord(entry),
        ...(!advertised.has(entry) && { metadata: { [MANUAL_ONLY_KEY]: true } }),
      }));
    },
    async skillSearch(input) {
      const { query, limit } = parseInput(INPUTS.search, input);
      const results = searchAdvertised(store, query, limit).map(
        (hit): SearchResult => ({ ...searchRecord(hit), source: "skills registry", metadata: { skill_id: hit.id } }),
      );
      return { results };
    },
    async skillGet(input) {
      const { id, path, revision } = parseInput(INPUTS.get, input);
      return skillRecord(skillAt(store, id, revision), path);
    },
    skillSave: async (input) => saveResult(saveFile(store, parseWrite(INPUTS.save, input))),
    skillEdit: async (input) => saveResult(editFile(store, parseWrite(INPUTS.edit, input))),
    skillMove: async (input) => saveResult(moveAndCheck(store, parseWrite(INPUTS.move, input))),
    skillDelete: async (input) => deleteFromShelf(store, parseWrite(INPUTS.delete, input)),
    async skillHistory(input) {
      const { id, ...query } = parseInput(INPUTS.history, input);
      return store.history.versions(id, query).map(versionRecord);
    },
    async skillChanges(input) {
      const { id, ...query } = parseInput(INPUTS.history, input);
      return store.history.changes(id, query).map(changeRecord);
    },
    async skillDiff(input) {
      const { patches, ...range } = diffRevisions(store, parseInput(INPUTS.diff, input));
      return { ...range, patch: [...patches].join("") };
    },
    skillRevert: async (input) => revert(store, parseWrite(INPUTS.revert, input)),
  };
}

let shared: SkillStore | undefined;

/** Reads SKILLZ_STORE at each call, so that a program may set it after its imports. */
function defaultStore(): SkillStore {
  const path = defaultStorePath(process.env, process.cwd());
  if (shared?.path !== path) {
    shared?.close();
    shared = openStore(path);
  }
  return shared;
}

export const skillList: SkillStore["skillList"] = (input) => defaultStore().skillList(input);
export const skillSearch: SkillStore["skillSearch"] = (input) => defaultStore().skillSearch(input);
export const skillGet: SkillStore["skillGet"] = (input) => defaultStore().skillGet(input);
export const skillSave: SkillStore["skillSave"] = (input) => defaultStore().skillSave(input);
export const skillEdit: SkillStore["skillEdit"] = (input) => defaultStore().skillEdit(input);
export const skillMove: SkillStore["skillMove"] = (input) => defaultStore().skillMove(input);
export const skillDiff: SkillStore["skillDiff"] = (input) => defaultStore().skillDiff(input);
export const skillDelete: SkillStore["skillDelete"] = (input) => defaultStore().skillDelete(input);
export const skillHistory: SkillStore["skillHistory"] = (input) => defaultStore().skillHistory(input);
export const skillChanges: SkillStore["skillChanges"] = (input) => defaultStore().skillChanges(input);
export const skillRevert: SkillStore["skillRevert"] = (input) => defaultStore().skillRevert(input);
