// The reports of init and new.
import { quoteShell } from "../core/escape.ts";
import { joinMessages, translate } from "../core/locale.ts";
import type { Scaffolded, ScaffoldedSkill, ScaffoldedWorkspace } from "../scaffold/scaffold.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";

const json = ({ folder, name, files }: Scaffolded, { showPath }: View): object => ({
  path: showPath(folder),
  name,
  files,
});

export const initReporter: Reporter<ScaffoldedWorkspace> = {
  json: (workspace, view) => ({
    ...json(workspace, view),
    extended: workspace.extended,
    advice: workspace.advice.map((message) => translate(message, view.locale)),
  }),
  *text(workspace, { quiet, showPath }) {
    const { name, folder, isAdopted } = workspace;
    if (quiet) return;
    const path = showPath(folder);
    if (isAdopted) yield* adoptionLines(workspace);
    else yield line.result({ en: `Created the workspace ${name}. Next:`, zh: `已创建工作区 ${name}。下一步：` });
    if (path !== ".") yield line.result(`  cd ${quoteShell(path)}`);
    yield line.result("  skillz new my-skill");
  },
};

function* adoptionLines({ files, extended, advice }: ScaffoldedWorkspace): Generator<Line> {
  const added = joinMessages(files.filter((path) => !extended.includes(path)));
  const { en, zh } = joinMessages(extended);
  if (files.length > extended.length) yield line.result({ en: `Added ${added.en}.`, zh: `已添加 ${added.zh}。` });
  if (extended.length > 0) yield line.result({ en: `Added lines to ${en}.`, zh: `已在 ${zh} 中补充内容。` });
  for (const message of advice) yield line.result(message);
  yield line.result({ en: "The repository is a workspace. Next:", zh: "该仓库已是工作区。下一步：" });
}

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
    if (kind === "python") yield line.result(`  uv run ${quoteShell(`${path}/scripts/main.py`)} --help`);
    yield line.result(`  skillz check ${isInWorkspace ? name : quoteShell(path)}`);
  },
};
