// agent-skillz/store: what the agent tools do, as functions. These return everything, where a tool returns a page.
import { type DiagnosticJson, diagnosticJson } from "../core/diagnostic.ts";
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
import { searchShelf } from "../shelf/search.ts";
import type { BatchShelf } from "../shelf/shelf.ts";
import { openOrThrow } from "../shelf/shelf.ts";
import { deleteFromShelf, type SaveRequest, type ShelfWrite, type WriteRequest } from "../shelf/writes.ts";
import { defaultStorePath, storeAt } from "../store/store.ts";
import { parseInput } from "../tools/input.ts";
import { saveFile } from "../tools/save.ts";
import { INPUTS } from "../tools/schemas.ts";

export { LibraryError as SkillzError } from "../core/errors.ts";

interface Located {
  id: string;
  path?: string | undefined;
}

interface Limited {
  limit?: number | undefined;
}

type SearchResult = SearchRecord & { source: "skills registry"; metadata: { skill_id: string } };

/** Each function rejects with a SkillzError, whose `code` is stable. */
export interface SkillStore {
  /** The SQLite file. */
  readonly path: string;
  /** For `agent-skillz/chat`. Its own members may change between releases. */
  readonly shelf: BatchShelf;
  skillList(input?: object): Promise<ListingRecord[]>;
  skillSearch(input?: { query?: string | undefined } & Limited): Promise<{ results: SearchResult[] }>;
  skillGet(input: Located): Promise<SkillRecord>;
  skillSave(input: SaveRequest): Promise<ShelfWrite & { diagnostics: DiagnosticJson[] }>;
  skillDelete(input: Located & WriteRequest): Promise<ShelfWrite>;
  /** The earlier contents of single files, newest first. */
  skillHistory(input: Located & Limited): Promise<VersionRecord[]>;
  /** The saves, newest first. A `revision` from here is a `to` for skillRevert. */
  skillChanges(input: Located & Limited): Promise<ChangeRecord[]>;
  skillRevert(input: RevertRequest): Promise<ShelfWrite & { path?: string }>;
  /** Lets go of the file. A later call opens it again. */
  close(): void;
}

/** The file is created by the first save. With no path, it is SKILLZ_STORE or the one in the user's data folder. */
export function openStore(path: string = defaultStorePath(process.env, process.cwd())): SkillStore {
  const store = storeAt(path, { env: process.env });
  return {
    path: store.path,
    shelf: store,
    close: store.close,
    skillList: async () => store.list().map(listingRecord),
    async skillSearch(input) {
      const { query, limit } = parseInput(INPUTS.search, input);
      const results = searchShelf(store, query, limit).map(
        (hit): SearchResult => ({ ...searchRecord(hit), source: "skills registry", metadata: { skill_id: hit.id } }),
      );
      return { results };
    },
    async skillGet(input) {
      const { id, path } = parseInput(INPUTS.get, input);
      return skillRecord(openOrThrow(store, id), path);
    },
    async skillSave(input) {
      const { diagnostics, written } = saveFile(store, parseInput(INPUTS.save, input));
      return { ...written, diagnostics: diagnostics.map((found) => diagnosticJson(found, "en")) };
    },
    skillDelete: async (input) => deleteFromShelf(store, parseInput(INPUTS.delete, input)),
    async skillHistory(input) {
      const { id, ...query } = parseInput(INPUTS.history, input);
      return store.history.versions(id, query).map(versionRecord);
    },
    async skillChanges(input) {
      const { id, ...query } = parseInput(INPUTS.history, input);
      return store.history.changes(id, query).map(changeRecord);
    },
    skillRevert: async (input) => revert(store, parseInput(INPUTS.revert, input)),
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
export const skillDelete: SkillStore["skillDelete"] = (input) => defaultStore().skillDelete(input);
export const skillHistory: SkillStore["skillHistory"] = (input) => defaultStore().skillHistory(input);
export const skillChanges: SkillStore["skillChanges"] = (input) => defaultStore().skillChanges(input);
export const skillRevert: SkillStore["skillRevert"] = (input) => defaultStore().skillRevert(input);
