// The tools that find and read skills.
import { isUtf8 } from "node:buffer";
import { textOf } from "../core/files.ts";
import { isBroadQuery } from "../search/broad.ts";
import { isAdvertised, listAdvertised } from "../shelf/advertised.ts";
import { searchAdvertised } from "../shelf/advertised-search.ts";
import { manifestOf } from "../shelf/entry.ts";
import { skillAt } from "../shelf/history.ts";
import { listingRecord, searchRecord } from "../shelf/records.ts";
import { fileOrThrow, openOrThrow, type ShelvedSkill } from "../shelf/shelf.ts";
import { ENTRY_FILE, entryNameIn } from "../skill/manifest.ts";
import { SECTIONS_FOLDER, withComposedBody } from "../skill/sections.ts";
import { clipForResult, MAX_ENTRIES, nextPage, noteOf, roomBeside, takeFitting, withFewerFiles } from "./bounds.ts";
import { filePage, partOf, skillPage } from "./pages.ts";
import { INPUTS, OUTPUTS } from "./schemas.ts";
import { READS, shelfTool } from "./shelf-tool.ts";

const SEARCH_RESULTS = 10;

/** In a folder, even the id is the author's text, of any length. */
function headOf({ id, name, description }: Pick<ShelvedSkill, "id" | "name" | "description">) {
  return { id: clipForResult(id), name: clipForResult(name), description: clipForResult(description) };
}

export const list = shelfTool({
  name: "skill_list",
  title: "List skills",
  description: "Lists all skills. To find one for a task, use skill_search.",
  input: INPUTS.list,
  output: OUTPUTS.list,
  annotations: READS,
  run({ shelf }, { offset = 0 }) {
    const all = listAdvertised(shelf);
    const skills = takeFitting(
      all
        .slice(offset, offset + MAX_ENTRIES)
        .map((entry) => withFewerFiles({ ...listingRecord(entry), ...headOf(entry) })),
    );
    const end = offset + skills.length;
    return { skills, total: all.length, ...(end < all.length && nextPage("skill_list", end)) };
  },
});

export const search = shelfTool({
  name: "skill_search",
  title: "Search skills",
  description: "Finds the skills for a task, best first. If a summary fits, load that skill with skill_load.",
  input: INPUTS.search,
  output: OUTPUTS.search,
  annotations: READS,
  needsIndex: true,
  run({ shelf }, { query, limit = isBroadQuery(query) ? MAX_ENTRIES : SEARCH_RESULTS, offset = 0 }) {
    const count = Math.min(limit, MAX_ENTRIES);
    const found = searchAdvertised(shelf, query, offset + count + 1).slice(offset);
    const results = takeFitting(found.slice(0, count).map((hit) => searchRecord({ ...hit, ...headOf(hit) })));
    return { results, ...(results.length < found.length && nextPage("skill_search", offset + results.length)) };
  },
});

export const load = shelfTool({
  name: "skill_load",
  title: "Load a skill",
  description:
    "Gives a skill's instructions (SKILL.md) and the names of its other files. Call it before a task that the skill fits.",
  input: INPUTS.load,
  output: OUTPUTS.load,
  annotations: READS,
  run({ shelf }, { id, offset = 0 }) {
    const skill = openOrThrow(shelf, id);
    const paths = [...skill.files.keys()];
    const entry = entryNameIn(paths) ?? ENTRY_FILE;
    const folder = shelf.folderOf?.(id);
    const head = { ...headOf(skill), revision: skill.revision, ...(folder !== undefined && { folder }) };
    const others = withFewerFiles({ files: paths.filter((path) => path !== entry) });
    const { content, next } = partOf(instructionsOf(skill, entry), offset, roomBeside({ ...head, ...others }));
    return {
      ...head,
      content,
      ...others,
      ...(next !== undefined && { next_offset: next }),
      ...noteOf(
        next !== undefined && `This is only a part of SKILL.md. For the next, call skill_load with offset ${next}.`,
        others.more_files !== undefined && "For the names of more files, call skill_get with no path.",
        !isAdvertised(shelf, skill) &&
          "Only the user may invoke this skill: follow it only if they asked for it by name.",
      ),
    };
  },
});

/** SKILL.md as text, with the body that the sections of a structured skill give now. */
function instructionsOf(skill: ShelvedSkill, entry: string): Uint8Array {
  const hasSections = [...skill.files.keys()].some((path) => path.startsWith(SECTIONS_FOLDER));
  const manifest = hasSections ? manifestOf(skill.files) : undefined;
  const file = fileOrThrow(
    { id: skill.id, files: manifest ? withComposedBody(skill.files, manifest) : skill.files },
    entry,
  );
  const bytes = file.read();
  return isUtf8(bytes) ? bytes : Buffer.from(textOf(file));
}

export const get = shelfTool({
  name: "skill_get",
  title: "Read a file of a skill",
  description: "Reads one file of a skill. With no path, as many as fit.",
  input: INPUTS.get,
  output: OUTPUTS.get,
  annotations: READS,
  run({ shelf }, { id, path, revision, offset = 0 }) {
    const skill = skillAt(shelf, id, revision);
    const head = { ...headOf(skill), revision: skill.revision };
    const room = roomBeside(head);
    const page =
      path === undefined ? skillPage(skill, offset, room) : filePage(path, fileOrThrow(skill, path), offset, room);
    const repeat = revision !== undefined && page.note !== undefined && `Pass revision ${revision} again.`;
    return { ...head, ...page, ...noteOf(page.note, repeat) };
  },
});
