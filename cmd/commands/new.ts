import { findWorkspace } from "../../lib/source/workspace.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["author", 2],
  summary: { en: "Add a skill", zh: "新建技能" },
  usage: "<name>",
  flags: { prose: { description: { en: "Instructions only, with no script", zh: "只有说明文字，不带脚本" } } },
  examples: ["skillz new daily-report", "skillz new house-style --prose"],
  async run({ cwd, json, quiet, locale, terminal, showPath }, [name = ""], { prose }) {
    const { createSkill } = await import("../../lib/scaffold/scaffold.ts");
    const { folder, files } = createSkill(cwd, { name, prose, locale });
    await (await import("../../lib/build/types.ts")).refreshEditorTypes([findWorkspace(cwd)]);
    const path = showPath(folder);
    if (json) terminal.json({ path, name, files });
    else if (!quiet) {
      terminal.print({
        en: `Created ${path}. Describe the skill in its SKILL.md, then:`,
        zh: `已创建 ${path}。请在 SKILL.md 中描述该技能，然后：`,
      });
      if (!prose) terminal.print(`  skillz dev ${name} --run "hello --message hi"\n  skillz test ${name}`);
      terminal.print(`  skillz build ${name}`);
    }
    return true;
  },
});
