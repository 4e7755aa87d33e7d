// What list, catalog and status word alike.
import { joinMessages, type Message } from "../core/locale.ts";
import type { InstallRecord } from "../source/install-records.ts";
import type { MisplacedSkill } from "../source/misplaced.ts";
import type { View } from "./reporter.ts";

export const MAKE_ROOM: Message = {
  en: "Make room: uninstall or turn off the skills that you do not use, or shorten the longest descriptions.",
  zh: "请腾出空间：卸载或停用不用的技能，或缩短最长的那些描述。",
};

export function firstNames(names: readonly string[], most = 10): Message {
  const { en, zh } = joinMessages(names.slice(0, most));
  const more = names.length - most;
  return more > 0 ? { en: `${en} and ${more} more`, zh: `${zh}，另有 ${more} 个` } : { en, zh };
}

export function recordNote({ installer, source }: InstallRecord): Message {
  if (installer === "plugin") return { en: `in the plugin ${source}`, zh: `属于插件 ${source}` };
  const tool = installer === "gh" ? "gh skill" : "npx skills";
  return { en: `from ${source}, by ${tool}`, zh: `来自 ${source}，由 ${tool} 安装` };
}

export function misplacedRemedy({ belongs, isArchive }: MisplacedSkill, { homePath }: View): Message {
  const place = homePath(belongs);
  return isArchive
    ? { en: `Unpack it to ${place}.`, zh: `请把它解压到 ${place}。` }
    : { en: `Move it to ${place}.`, zh: `请把它移到 ${place}。` };
}

export function misplacedNote(skill: MisplacedSkill, view: View): Message {
  const [path, remedy] = [view.homePath(skill.path), misplacedRemedy(skill, view)];
  return { en: `No host loads ${path}. ${remedy.en}`, zh: `没有宿主会加载 ${path}。${remedy.zh}` };
}

export const misplacedJson = (misplaced: readonly MisplacedSkill[], { showPath }: View): object[] =>
  misplaced.map(({ name, path, belongs }) => ({ name, path: showPath(path), belongs: showPath(belongs) }));
