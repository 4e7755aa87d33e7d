import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["author", 2],
  summary: { en: "Add a skill", zh: "新建技能" },
  usage: "<name>",
  flags: {
    prose: { description: { en: "Instructions only, with no script", zh: "只有说明文字，不带脚本" } },
    python: { description: { en: "With a Python script", zh: "带一个 Python 脚本" } },
  },
  examples: ["skillz new daily-report", "skillz new house-style --prose", "skillz new word-count --python"],
  async run({ cwd, locale }, [name = ""], { prose, python }) {
    const { scaffoldSkill } = await import("../../lib/scaffold/scaffold.ts");
    const { refreshEditorTypes } = await import("../../lib/build/types.ts");
    return scaffoldSkill(cwd, { name, prose, python, locale, refreshEditorTypes });
  },
  reporter: async () => (await import("../../lib/report/scaffold.ts")).newReporter,
});
