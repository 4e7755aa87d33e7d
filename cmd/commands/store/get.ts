import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { AT_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 5],
  summary: { en: "Print a stored SKILL.md, or another file", zh: "输出存储库中技能的 SKILL.md 或其他文件" },
  usage: "<id> [path]",
  flags: { at: AT_FLAG, store: STORE_FLAG },
  examples: ["skillz store get my-skill", "skillz store get my-skill references/api.md --at 2"],
  async run(context, [id = "", path], { at, store: file }) {
    const { readStoredSkill } = await import("../../../lib/store/get.ts");
    return withStore(context, file, (store) => readStoredSkill(store, { id, path, at, withAllFiles: context.json }));
  },
  reporter: async () => (await import("../../../lib/report/store/get.ts")).getReporter,
});
