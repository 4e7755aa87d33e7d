import { quoteShell } from "../../lib/core/escape.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["author", 1],
  summary: { en: "Start a workspace for skills", zh: "创建技能工作区" },
  usage: "[dir]",
  flags: {
    name: {
      short: "n",
      value: "NAME",
      description: { en: "The project's name; by default, the folder's", zh: "项目名称，默认取文件夹名" },
    },
  },
  examples: ["skillz init my-skills", "skillz init --name team-skills --locale zh-CN"],
  async run({ json, quiet, locale, terminal, resolvePath, showPath }, [dir = "."], flags) {
    const { createWorkspace } = await import("../../lib/scaffold/scaffold.ts");
    const { name, folder, files } = createWorkspace(resolvePath(dir), { name: flags.name, locale });
    await (await import("../../lib/build/types.ts")).refreshEditorTypes([folder]);
    const path = showPath(folder);
    if (json) terminal.json({ path, name, files });
    else if (!quiet) {
      terminal.print({ en: `Created the workspace ${name}. Next:`, zh: `已创建工作区 ${name}。下一步：` });
      if (path !== ".") terminal.print(`  cd ${quoteShell(path)}`);
      terminal.print("  skillz new my-skill");
    }
    return true;
  },
});
