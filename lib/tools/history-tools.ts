// The tools that need a store.
import { diffRevisions } from "../shelf/diff.ts";
import { requireHistory } from "../shelf/history.ts";
import { changeRecord, versionRecord } from "../shelf/records.ts";
import { revert } from "../shelf/revert.ts";
import {
  clipForResult,
  MAX_ENTRIES,
  nextPage,
  RESULT_BYTES,
  roomBeside,
  takeFitting,
  withFewerFiles,
} from "./bounds.ts";
import { partOf } from "./pages.ts";
import { INPUTS, OUTPUTS } from "./schemas.ts";
import { READS, shelfTool, WRITES } from "./shelf-tool.ts";

const HISTORY_ENTRIES = 50;
/** The rest of a result is for the changes, and holds even the largest one. */
const VERSIONS_BYTES = 9000;

export const history = shelfTool({
  name: "skill_history",
  title: "Show a skill's history",
  description: "Lists a skill's changes, and the versions of files that they replaced, newest first.",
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
      const [message, author, name, description] = [change.message, change.author, change.name, change.description].map(
        (text) => text && clipForResult(text),
      );
      return withFewerFiles(changeRecord({ ...change, message, author, name, description }));
    });
    // One offset serves both lists, so both stop where the first of them must.
    const stopOf = (entries: unknown[], budget: number): number => {
      const fit = takeFitting(entries, budget).length;
      return fit < entries.length ? fit : wanted;
    };
    const count = Math.min(wanted, stopOf(versions, VERSIONS_BYTES), stopOf(changes, RESULT_BYTES - VERSIONS_BYTES));
    const more = Math.max(versions.length, changes.length) > count;
    return {
      versions: versions.slice(0, count),
      changes: changes.slice(0, count),
      ...(more && nextPage("skill_history", offset + count)),
    };
  },
});

export const diff = shelfTool({
  name: "skill_diff",
  title: "Compare two revisions",
  description: "Gives the patch between two revisions; by default, of the last change.",
  input: INPUTS.diff,
  output: OUTPUTS.diff,
  annotations: READS,
  needsHistory: true,
  run({ shelf }, { offset = 0, ...request }) {
    const { patches, ...range } = diffRevisions(shelf, request);
    const head = { id: clipForResult(request.id), ...range };
    const made: Buffer[] = [];
    let bytes = 0;
    for (const patch of patches) {
      made.push(Buffer.from(patch));
      bytes += Buffer.byteLength(patch);
      if (bytes > offset + RESULT_BYTES) break;
    }
    const { content, next } = partOf(Buffer.concat(made), offset, roomBeside(head));
    return { ...head, patch: content, ...(next !== undefined && nextPage("skill_diff", next)) };
  },
});

export const restore = shelfTool({
  name: "skill_revert",
  title: "Bring back an earlier version",
  description: "Puts back a whole skill (id, to) or one file (version_id), even if deleted. It can be undone too.",
  input: INPUTS.revert,
  output: OUTPUTS.revert,
  annotations: WRITES,
  needsHistory: true,
  run: ({ shelf, locale, author }, input) => revert(shelf, { ...input, author }, locale),
});
