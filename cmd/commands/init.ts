import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["author", 1],
  summary: { en: "Start a workspace for skills, or add one to a repository", zh: "创建技能工作区，或把它加入现有仓库" },
  usage: "[dir]",
  flags: {
    name: {
      short: "n",
      value: "NAME",
      description: { en: "The project's name; by default, the folder's", zh: "项目名称，默认取文件夹名" },
    },
  },
  examples: ["skillz init my-skills", "skillz init --name team-skills --locale zh-CN"],
  async run({ locale, resolvePath }, [dir = "."], { name }) {
    const { scaffoldWorkspace } = await import("../../lib/scaffold/scaffold.ts");
    const { refreshEditorTypes } = await import("../../lib/build/types.ts");
    return scaffoldWorkspace(resolvePath(dir), { name, locale, refreshEditorTypes });
  },
  reporter: async () => (await import("../../lib/report/scaffold.ts")).initReporter,
});
