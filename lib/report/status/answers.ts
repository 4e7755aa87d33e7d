// The words for what a host does with a skill, and for the remedy.
import type { CatalogStatus } from "../../catalog/entries.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
import { isModelledHost } from "../../hosts/folders.ts";
import { HOSTS } from "../../hosts/table.ts";
import type { DropCause } from "../../hosts/verdict.ts";
import type { SkillStatus } from "../../install/status.ts";
import type { HostAnswer } from "../../source/host-answers.ts";
import type { Restriction } from "../../source/restriction.ts";
import { MAKE_ROOM, misplacedRemedy } from "../installed.ts";
import type { View } from "../reporter.ts";
import { commandLine, driftRemedy, runRemedy } from "./drift.ts";

export const ANSWER_WORDS: Readonly<Record<HostAnswer["status"], Message>> = {
  ok: { en: "ok", zh: "正常" },
  missing: { en: "not installed", zh: "未安装" },
  "wrong-folder": { en: "wrong folder", zh: "位置不对" },
  dropped: { en: "dropped", zh: "被丢弃" },
  shadowed: { en: "shadowed", zh: "被遮蔽" },
  hidden: { en: "hidden", zh: "被隐藏" },
  disabled: { en: "disabled", zh: "已停用" },
  cut: { en: "cut", zh: "被删减" },
};

export interface Explanation {
  /** A clause that is said of the answer's copy. */
  readonly reason?: Message | undefined;
  readonly remedy?: Message | undefined;
}

const EFFECTS: Readonly<Record<Restriction["effect"], Message>> = {
  off: { en: "turns it off", zh: "停用了它" },
  hidden: { en: "hides it from the model", zh: "对模型隐藏了它" },
  "name-only": { en: "leaves the model only its name", zh: "让模型只能看到它的名称" },
  denied: { en: "forbids the model to load it", zh: "禁止模型加载它" },
};

const LOSSES: Readonly<Partial<Record<CatalogStatus, Message>>> = {
  shortened: { en: "only the start of its description", zh: "只能看到它的描述的开头" },
  "name-only": { en: "only its name", zh: "只能看到它的名称" },
};

const UNHIDE: Message = {
  en: "The skill itself asks for this. Change that in the skill, or meet its condition.",
  zh: "这是技能自身的要求。请在技能中修改，或满足它的条件。",
};
const MOVE_UP: Message = { en: "Move it directly into the skills folder.", zh: "请把它直接放在 skills 文件夹下。" };
const UNLINK: Message = { en: "Put a copy in place of the link.", zh: "请用真实的副本替换该链接。" };
const RENAME: Message = { en: "Rename its folder.", zh: "请重命名它的文件夹。" };

/** For the causes that lie in a skill's place. All others lie in its text, where lint shows the line. */
const PLACE_REMEDIES: Readonly<Partial<Record<DropCause, Message>>> = {
  "too-deep": MOVE_UP,
  "inside-skill": MOVE_UP,
  "folder-linked": UNLINK,
  "entry-linked": UNLINK,
  "folder-hidden": RENAME,
  "folder-name": RENAME,
  "entry-name": { en: "Rename the file to SKILL.md.", zh: "请把该文件重命名为 SKILL.md。" },
  ignored: { en: "Take it out of that file.", zh: "请把它从该文件中去掉。" },
  "too-many-skills": { en: "Uninstall the skills that you do not use.", zh: "请卸载不用的技能。" },
};

export function explainAnswer(answer: HostAnswer, skill: SkillStatus, view: View): Explanation {
  const { homePath } = view;
  switch (answer.status) {
    case "ok":
      return { reason: caveatsOf(answer, skill) };
    case "missing":
      return { remedy: remedyForAbsence(skill, view) };
    case "wrong-folder":
      return explainWrongFolder(answer, skill, view);
    case "dropped": {
      const lint = commandLine(["skillz", "lint", view.showPath(answer.copy.path)]);
      const mend = { en: `Mend the file. To see where: ${lint}`, zh: `请修正该文件。查看具体位置：${lint}` };
      return { reason: answer.reason, remedy: PLACE_REMEDIES[answer.cause] ?? mend };
    }
    case "shadowed": {
      const winner = homePath(answer.by.path);
      return {
        reason: { en: `${winner} wins over it`, zh: `${winner} 优先于它` },
        remedy: {
          en: `To use this copy, remove or rename ${winner}, or give it the same text.`,
          zh: `如需使用这份副本，请移除或重命名 ${winner}，或让两者内容一致。`,
        },
      };
    }
    case "hidden":
      return { reason: answer.reason, remedy: UNHIDE };
    case "disabled": {
      const { effect, setting, command } = answer.restriction;
      const file = homePath(answer.restriction.file);
      return {
        reason: {
          en: `${setting} in ${file} ${EFFECTS[effect].en}`,
          zh: `${file} 中的 ${setting} ${EFFECTS[effect].zh}`,
        },
        remedy: command ? runRemedy(command) : { en: "Change that setting.", zh: "请修改该设置。" },
      };
    }
    case "cut": {
      const { en, zh } = LOSSES[answer.left] ?? { en: "nothing of it", zh: "完全看不到它" };
      const reason = {
        en: `${answer.crowd} skills are over the catalog's budget, and the model sees ${en}`,
        zh: `${answer.crowd} 个技能超出了目录的预算，模型${zh}`,
      };
      return { reason, remedy: MAKE_ROOM };
    }
  }
}

function caveatsOf(
  { host, copy, calledAs }: HostAnswer & { status: "ok" },
  { name }: SkillStatus,
): Message | undefined {
  if (!isModelledHost(host)) return { en: "only its folder was checked", zh: "只检查了所在的文件夹" };
  const { needsTrust, catalog } = HOSTS[host];
  const caveats = [
    calledAs !== name && { en: `as ${calledAs}`, zh: `名为 ${calledAs}` },
    needsTrust && copy.root.scope === "workspace" && { en: "once you trust the project", zh: "需先信任该项目" },
    catalog?.namesOnly && { en: "by default the model sees only its name", zh: "默认情况下模型只能看到它的名称" },
  ].filter((caveat) => typeof caveat === "object");
  return caveats.length > 0 ? joinMessages(caveats) : undefined;
}

function remedyForAbsence({ name, drifts, misplaced, isInWorkspace }: SkillStatus, view: View): Message | undefined {
  const missing = drifts.find(({ kind }) => kind === "missing");
  if (missing) return driftRemedy(missing);
  if (misplaced[0]) return misplacedRemedy(misplaced[0], view);
  return isInWorkspace ? runRemedy(["skillz", "install", name]) : undefined;
}

function explainWrongFolder(
  { host, copy }: HostAnswer & { status: "wrong-folder" },
  skill: SkillStatus,
  view: View,
): Explanation {
  const { plugin, scope } = copy.root;
  const reason = plugin
    ? { en: "it is in another host's plugin", zh: "它属于另一个宿主的插件" }
    : { en: "this host does not read that folder", zh: "该宿主不读取这个文件夹" };
  // A copy of a locked skill's folder would take its name, so that one comes from its source again.
  const pin = skill.copies.find((each) => each.skill === copy)?.receipt?.pin;
  const source = pin
    ? [pin.ref ? `${pin.source}#${pin.ref}` : pin.source, "--skill", skill.name]
    : [view.showPath(copy.path)];
  // With no --host, an install reaches every modelled host.
  const flags = [...(scope === "user" ? ["--global"] : []), ...(isModelledHost(host) ? [] : ["--host", host])];
  return { reason, remedy: runRemedy(["skillz", "install", ...source, ...flags]) };
}
