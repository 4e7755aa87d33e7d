import type * as v from "valibot";
import { diagnosticJson, SEVERITIES } from "../core/diagnostic.ts";
import type { Locale } from "../core/locale.ts";
import { isBroadQuery } from "../search/broad.ts";
import { requireHistory } from "../shelf/history.ts";
import { changeRecord, listingRecord, searchRecord, versionRecord } from "../shelf/records.ts";
import { revert } from "../shelf/revert.ts";
import { searchShelf } from "../shelf/search.ts";
import { fileOrThrow, openOrThrow, type Shelf } from "../shelf/shelf.ts";
import { deleteFromShelf } from "../shelf/writes.ts";
import { clipForResult, filePage, nextPage, RESULT_BYTES, skillPage, takeFitting, withFewerFiles } from "./bounds.ts";
import type { ObjectSchema } from "./input.ts";
import { saveFile } from "./save.ts";
import { INPUTS, OUTPUTS } from "./schemas.ts";
import type { Tool } from "./tool.ts";

export interface ShelfContext {
  readonly shelf: Shelf;
  /** The language of findings, and of the messages that a revert puts into the history. */
  readonly locale: Locale;
}

/** As MCP spells them. */
interface Annotations {
  readonly readOnlyHint: boolean;
  readonly destructiveHint: boolean;
  readonly idempotentHint: boolean;
  readonly openWorldHint: false;
}

/** A tool that works on a shelf, with what a server tells its clients of it. */
export interface ShelfTool<Input extends ObjectSchema = ObjectSchema, Output extends ObjectSchema = ObjectSchema>
  extends Tool<ShelfContext, v.InferOutput<Output>, Input> {
  readonly title: string;
  readonly output: Output;
  readonly annotations: Annotations;
  readonly needsHistory?: true;
  readonly needsIndex?: true;
}

const shelfTool = <Input extends ObjectSchema, Output extends ObjectSchema>(tool: ShelfTool<Input, Output>) => tool;

const READS: Annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
/** Not destructive, since what a save or a revert replaces stays in the history. */
const WRITES: Annotations = { ...READS, readOnlyHint: false };

const SEARCH_RESULTS = 10;
const HISTORY_ENTRIES = 50;
/** More entries than this never fit in a result, so no more are prepared. */
const MAX_ENTRIES = 1500;
const ADVICE_BYTES = 10_000;

const list = shelfTool({
  name: "skill_list",
  title: "List skills",
  description:
    "Lists the skills with their ids, descriptions and file paths. A skill is a set of instructions for one kind of task. If a description fits your task, load that skill with skill_get before you start. Where there are many, skill_search is quicker.",
  input: INPUTS.list,
  output: OUTPUTS.list,
  annotations: READS,
  run({ shelf }, { offset = 0 }) {
    const all = shelf.list();
    const skills = takeFitting(
      all.slice(offset, offset + MAX_ENTRIES).map((entry) =>
        withFewerFiles({
          ...listingRecord(entry),
          name: clipForResult(entry.name),
          description: clipForResult(entry.description),
        }),
      ),
    );
    const end = offset + skills.length;
    return { skills, total: all.length, ...(end < all.length && nextPage("skill_list", end)) };
  },
});

const search = shelfTool({
  name: "skill_search",
  title: "Search skills",
  description: `Finds the skills that fit a task, best first (${SEARCH_RESULTS} unless you set limit). Pass the user's request as it is, or keywords: there is no query syntax. Read each summary, since the best match may still not apply, then load the one that does with skill_get.`,
  input: INPUTS.search,
  output: OUTPUTS.search,
  annotations: READS,
  needsIndex: true,
  run({ shelf }, { query, limit = isBroadQuery(query) ? MAX_ENTRIES : SEARCH_RESULTS, offset = 0 }) {
    const count = Math.min(limit, MAX_ENTRIES);
    const found = searchShelf(shelf, query, offset + count + 1).slice(offset);
    const results = takeFitting(
      found.slice(0, count).map((hit) => ({
        ...searchRecord(hit),
        title: clipForResult(hit.name),
        summary: clipForResult(hit.description),
      })),
    );
    return { results, ...(results.length < found.length && nextPage("skill_search", offset + results.length)) };
  },
});

const get = shelfTool({
  name: "skill_get",
  title: "Load a skill",
  description:
    "Loads a skill: SKILL.md, which holds its instructions, then as many of its other files as fit. Pass path to read one file. A long file comes in parts, and note says how to get the next. If you mean to edit the skill, keep its revision for base_revision.",
  input: INPUTS.get,
  output: OUTPUTS.get,
  annotations: READS,
  run({ shelf }, { id, path, offset = 0 }) {
    const skill = openOrThrow(shelf, id);
    const page = path === undefined ? skillPage(skill, offset) : filePage(path, fileOrThrow(skill, path), offset);
    return {
      id,
      name: clipForResult(skill.name),
      description: clipForResult(skill.description),
      revision: skill.revision,
      ...page,
    };
  },
});

const save = shelfTool({
  name: "skill_save",
  title: "Save a file of a skill",
  description:
    "Creates a skill, or writes one whole file of it; its other files stay. Start a new skill with SKILL.md, whose YAML frontmatter gives name and description. To edit, call skill_get first and pass its revision as base_revision, so that you overwrite nobody's work. What you replace stays in skill_history. The diagnostics are advice: the save has happened, but mend any error, as agents may fail to load the skill.",
  input: INPUTS.save,
  output: OUTPUTS.save,
  annotations: WRITES,
  run({ shelf, locale }, input) {
    const { diagnostics: all, written, isPartial } = saveFile(shelf, input);
    const errorsFirst = SEVERITIES.flatMap((severity) => all.filter((found) => found.severity === severity));
    const worded = errorsFirst.slice(0, MAX_ENTRIES).map((found) => diagnosticJson(found, locale));
    const diagnostics = takeFitting(
      worded.map(({ message, hint, ...rest }) => ({
        ...rest,
        message: clipForResult(message),
        ...(hint && { hint: clipForResult(hint) }),
      })),
      ADVICE_BYTES,
    );
    const left = all.length - diagnostics.length;
    const notes = [
      ...(left > 0 ? [`${left} more findings were left out. Mend these and save again to see them.`] : []),
      ...(isPartial
        ? ["The skill has many files, so only this one was checked. A save of SKILL.md checks them all."]
        : []),
    ];
    return { ...written, diagnostics, ...(notes.length > 0 && { note: notes.join(" ") }) };
  },
});

const remove = shelfTool({
  name: "skill_delete",
  title: "Delete a skill or a file",
  description:
    "Deletes one file of a skill or, with no path, the whole skill. To undo it, find a version with skill_history and pass it to skill_revert.",
  input: INPUTS.delete,
  output: OUTPUTS.delete,
  annotations: { ...WRITES, destructiveHint: true },
  run: ({ shelf }, input) => deleteFromShelf(shelf, input),
});

const history = shelfTool({
  name: "skill_history",
  title: "Show a skill's history",
  description:
    "Shows a skill's past, newest first, also after it was deleted. `versions` are the earlier contents of single files, so the first is what the last overwrite or deletion replaced. `changes` are the saves, each with the revision that it gave. Pass a version_id or a revision to skill_revert.",
  input: INPUTS.history,
  output: OUTPUTS.history,
  annotations: READS,
  needsHistory: true,
  run({ shelf }, { id, path, limit = HISTORY_ENTRIES, offset = 0 }) {
    const past = requireHistory(shelf, id);
    const wanted = Math.min(limit, MAX_ENTRIES);
    const query = { path, offset, limit: wanted + 1 };
    const versions = past.versions(id, query).map(versionRecord);
    const changes = past.changes(id, query).map((change) => {
      const [message, name, description] = [change.message, change.name, change.description].map(
        (text) => text && clipForResult(text),
      );
      return withFewerFiles(changeRecord({ ...change, message, name, description }));
    });
    // One offset serves both lists, so both stop where the first of them must.
    const stops = [versions, changes].map((entries: unknown[]) => {
      const fit = takeFitting(entries, RESULT_BYTES / 2).length;
      return fit < entries.length ? fit : wanted;
    });
    const count = Math.min(wanted, ...stops);
    const more = Math.max(versions.length, changes.length) > count;
    return {
      versions: versions.slice(0, count),
      changes: changes.slice(0, count),
      ...(more && nextPage("skill_history", offset + count)),
    };
  },
});

const restore = shelfTool({
  name: "skill_revert",
  title: "Bring back an earlier version",
  description:
    "Undoes changes. Pass version_id to put one file back as it was; if its skill was deleted, the whole skill returns. Or pass id and to, to put the whole skill back as it was at that revision, name and description included. Get either from skill_history. A revert is a new change, so it loses nothing.",
  input: INPUTS.revert,
  output: OUTPUTS.revert,
  annotations: WRITES,
  needsHistory: true,
  run: ({ shelf, locale }, input) => revert(shelf, input, locale),
});

const SKILL_TOOLS: readonly ShelfTool[] = [list, search, get, save, remove, history, restore];

/** The tools that can work on this shelf. */
export function toolsFor(shelf: Shelf, { readOnly = false }: { readonly readOnly?: boolean } = {}): ShelfTool[] {
  return SKILL_TOOLS.filter(
    (tool) => (shelf.history || !tool.needsHistory) && (!readOnly || tool.annotations.readOnlyHint),
  );
}
