// skillz.lock.json: the remote skills of a project, each pinned to a commit and a digest.

import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import * as v from "valibot";
import { isFile, readTextFile } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import { assertNotNewer } from "../core/format-version.ts";
import type { Message } from "../core/locale.ts";
import { compareText } from "../core/paths.ts";
import { ANY_HOST_IDS } from "../hosts/folders.ts";
import { writeAtomic } from "../place/file.ts";
import { withLocks } from "../place/lock.ts";
import { pinOf, pinSchema } from "../place/pin.ts";
import { parseJsonFile } from "../plugins/json-file.ts";
import { isSkillFolderName } from "../skill/name.ts";
import { readsFolders } from "../source/host-roots.ts";
import { isRefName, parseRemote, publicUrl } from "./address.ts";

const LOCK_VERSION = 1;

function isLockableUrl(source: string): boolean {
  try {
    return source.includes(":") && !source.includes("#") && parseRemote(source) !== undefined;
  } catch {
    return false;
  }
}

const entrySchema = v.object({
  ...pinSchema.entries,
  source: v.pipe(v.string(), v.check(isLockableUrl), v.transform(publicUrl)),
  ref: v.optional(v.pipe(v.string(), v.check(isRefName))),
  hosts: v.pipe(v.array(v.picklist(ANY_HOST_IDS.filter(readsFolders))), v.nonEmpty()),
});

export type LockedSkill = v.InferOutput<typeof entrySchema>;

/** By the name of the skill's folder. */
export type SkillLock = ReadonlyMap<string, LockedSkill>;

/** Undefined where there is no such file. Throws a UsageError for one that cannot be trusted. */
export function readSkillLock(path: string): SkillLock | undefined {
  if (!isFile(path)) return undefined;
  const text = readTextFile(path);
  const refuse = (offset: number, { en, zh }: Message, hint = MEND_HINT): UsageError => {
    const place = offset < 0 ? path : `${path}:${text.slice(0, offset).split("\n").length}`;
    return new UsageError("bad_lock", { en: `${place}: ${en}`, zh: `${place}：${zh}` }, { hint });
  };
  const marker = text.search(/^(?:<{7}|={7}|>{7})/m);
  if (marker >= 0)
    throw refuse(marker, { en: "A merge left its conflict here.", zh: "此处有未解决的合并冲突。" }, MERGE_HINT);
  const { data, fault } = parseJsonFile(path, text);
  if (fault) throw refuse(fault.range?.[0] ?? -1, fault.reason);
  assertNotNewer(path, data, LOCK_VERSION, "lock_too_new", UsageError);
  if (!v.is(v.object({ version: v.literal(LOCK_VERSION), skills: v.object({}) }), data))
    throw refuse(-1, { en: 'It needs "version": 1 and "skills".', zh: '其中必须有 "version": 1 和 "skills"。' });

  const twice = findRepeatedSkill(text);
  if (twice) {
    const quoted = JSON.stringify(twice.name);
    throw refuse(
      twice.offset,
      { en: `The skill ${quoted} is listed twice.`, zh: `技能 ${quoted} 出现了两次。` },
      MERGE_HINT,
    );
  }

  // Not as a valibot record, which would drop a skill that is called "prototype".
  const entries = Object.entries(data.skills).map(([name, value]): [string, LockedSkill] => {
    const entry = v.safeParse(entrySchema, value, { abortEarly: true });
    if (entry.success && isSkillFolderName(name)) return [name, entry.output];
    const key = entry.success ? "name" : String(entry.issues[0].path?.[0]?.key ?? "source");
    const quoted = JSON.stringify(name);
    throw refuse(text.indexOf(`${quoted}:`), {
      en: `The skill ${quoted} has no valid ${key}.`,
      zh: `技能 ${quoted} 的 ${key} 缺失或无效。`,
    });
  });
  return new Map(entries);
}

/** A merge that kept both sides leaves two pins for one name, of which JSON would silently take the last. */
function findRepeatedSkill(text: string): { name: string; offset: number } | undefined {
  const seen = new Set<string>();
  for (const { offset, children } of findNodeAtLocation(parseTree(text) as Node, ["skills"])?.children ?? []) {
    const name: string = children?.[0]?.value;
    if (seen.has(name)) return { name, offset };
    seen.add(name);
  }
  return undefined;
}

const MEND_HINT: Message = {
  en: "Take the file back from version control, or mend it by hand.",
  zh: "请从版本控制中恢复该文件，或手动修正。",
};
const MERGE_HINT: Message = {
  en: "Keep one whole entry for each skill, remove the markers, and run skillz install.",
  zh: "请为每个技能保留一个完整的条目，删除冲突标记，然后运行 skillz install。",
};

/** Sets entries, and removes those that are undefined. The file is read again under its lock, so no other run's change is lost. */
export function changeSkillLock(path: string, changes: ReadonlyMap<string, LockedSkill | undefined>): void {
  if (changes.size === 0) return;
  withLocks([path], () => {
    const before = readSkillLock(path);
    const after = new Map(before);
    for (const [name, entry] of changes) {
      if (entry) after.set(name, entry);
      else after.delete(name);
    }
    const text = skillLockText(after);
    if (text !== skillLockText(before ?? new Map())) writeAtomic(path, text);
  });
}

/**
 * Sorted, with one line for each skill and an empty line between two. Git then merges changes to different skills, and
 * a conflict never cuts an entry in two, which could pair one side's commit with the other's digest.
 */
function skillLockText(lock: SkillLock): string {
  const lines = [...lock]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, entry]) => {
      const hosts = [...new Set(entry.hosts)].sort();
      return `    ${JSON.stringify(name)}: ${JSON.stringify({ ...pinOf(entry), hosts })}`;
    });
  return `{\n  "version": ${LOCK_VERSION},\n  "skills": {\n${lines.join(",\n\n")}\n  }\n}\n`;
}
