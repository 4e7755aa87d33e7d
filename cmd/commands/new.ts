import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["author", 2],
  summary: { en: "Add a skill", zh: "新建技能" },
  usage: "<name>",
  flags: { prose: { description: { en: "Instructions only, with no script", zh: "只有说明文字，不带脚本" } } },
  examples: ["skillz new daily-report", "skillz new house-style --prose"],
  async run({ cwd, locale }, [name = ""], { prose }) {
    const { scaffoldSkill } = await import("../../lib/scaffold/scaffold.ts");
    const { refreshEditorTypes } = await import("../../lib/build/types.ts");
    return scaffoldSkill(cwd, { name, prose, locale, refreshEditorTypes });
  },
  reporter: async () => (await import("../../lib/report/scaffold.ts")).newReporter,
});
