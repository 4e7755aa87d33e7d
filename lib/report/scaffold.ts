// The reports of init and new.
import { quoteShell } from "../core/escape.ts";
import type { Scaffolded, ScaffoldedSkill } from "../scaffold/scaffold.ts";
import { line, type Reporter, type View } from "./reporter.ts";

const json = ({ folder, name, files }: Scaffolded, { showPath }: View): object => ({
  path: showPath(folder),
  name,
  files,
});

export const initReporter: Reporter<Scaffolded> = {
  json,
  *text({ name, folder }, { quiet, showPath }) {
    if (quiet) return;
    const path = showPath(folder);
    yield line.result({ en: `Created the workspace ${name}. Next:`, zh: `已创建工作区 ${name}。下一步：` });
    if (path !== ".") yield line.result(`  cd ${quoteShell(path)}`);
    yield line.result("  skillz new my-skill");
  },
};

export const newReporter: Reporter<ScaffoldedSkill> = {
  json,
  *text({ name, folder, kind, isInWorkspace }, { quiet, showPath }) {
    if (quiet) return;
    const path = showPath(folder);
    yield line.result({
      en: `Created ${path}. Describe the skill in its SKILL.md, then:`,
      zh: `已创建 ${path}。请在 SKILL.md 中描述该技能，然后：`,
    });
    if (kind === "script") yield line.result(`  skillz dev ${name} --run "hello --message hi"\n  skillz test ${name}`);
    yield line.result(`  skillz check ${isInWorkspace ? name : quoteShell(path)}`);
  },
};
