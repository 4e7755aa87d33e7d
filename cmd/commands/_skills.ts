import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  summary: { en: "The workspace's skills, for the completions", zh: "供补全脚本使用的工作区技能列表" },
  usage: "",
  flags: {},
  examples: [],
  async run({ cwd }) {
    const { listWorkspaceSkillNames } = await import("../../lib/source/workspace.ts");
    return listWorkspaceSkillNames(cwd);
  },
  reporter: async () => (await import("../../lib/report/skill-names.ts")).skillNamesReporter,
});
