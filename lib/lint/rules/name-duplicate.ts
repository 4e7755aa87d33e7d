import { HOSTS } from "../../hosts/table.ts";
import { entryFile } from "../content/example.ts";
import type { RootRule, SiblingSkill } from "../rule.ts";

/** A folder such as .claude/skills. From any other, a user may install one category and not the next. */
const HOST_ROOT = /\/\.[^/]+\/(?:[^/]+\/)?skills$/;

export const nameDuplicate: RootRule = {
  id: "name-duplicate",
  severity: "error",
  summary: { en: "No two skills in one root share a name", zh: "同一根目录下的技能不能重名" },
  explanation: {
    en: "Every measured host but Codex keeps one of them and drops the other without a word, and which one can change from run to run. Where it is only a guess that two skills are installed together, this is a warning. Skills of different plugins, projects or hosts' folders do not clash.",
    zh: "除 Codex 外，实测的宿主都只保留其中一个，并悄悄丢弃另一个，而且每次保留的未必是同一个。如果只是推测两个技能会被装在一起，则只给出警告。不同插件、不同项目或不同宿主文件夹中的技能不算重名。",
  },
  examples: {
    bad: { "bread/SKILL.md": entryFile("bread", "Bakes bread."), "soup/SKILL.md": entryFile("bread", "Makes soup.") },
    good: { "bread/SKILL.md": entryFile("bread", "Bakes bread."), "soup/SKILL.md": entryFile("soup", "Makes soup.") },
  },
  field: "name",
  *checkRoot({ path, skills }) {
    const isOwnFolder = ({ name, shownPath }: SiblingSkill): boolean => `/${shownPath}`.endsWith(`/${name}`);
    const firsts = new Map<string, SiblingSkill>();
    // The skill whose folder has the name keeps it, and the copy is the one at fault.
    for (const skill of [...skills.filter(isOwnFolder), ...skills.filter((other) => !isOwnFolder(other))]) {
      const first = firsts.get(skill.name);
      if (!first) {
        firsts.set(skill.name, skill);
        continue;
      }
      const areTogether = first.parent === skill.parent || HOST_ROOT.test(path);
      const keepOne = skill.hosts.filter((host) => HOSTS[host].winningScope !== "both");
      yield {
        skill,
        concerns: keepOne,
        severity: areTogether && keepOne.length > 0 ? "error" : "warn",
        message: {
          en: `${first.shownPath} has the name "${skill.name}" too.${keepOne.length > 0 ? ` Only one of them is kept by ${keepOne.join(", ")}.` : ""}`,
          zh: `${first.shownPath} 的名称也是“${skill.name}”。${keepOne.length > 0 ? `只保留其中一个的宿主：${keepOne.join("、")}。` : ""}`,
        },
        hint: { en: "Rename one of them, or remove the copy.", zh: "请重命名其中之一，或删除多余的副本。" },
      };
    }
  },
};
