import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { MESSAGE_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 1],
  summary: { en: "Save skills in the store, each as one change", zh: "把技能存入存储库，每个技能记为一次变更" },
  usage: "<target…>",
  flags: {
    message: MESSAGE_FLAG,
    id: {
      value: "ID",
      description: { en: "Save one skill under this id, not its name", zh: "用此 id 而不是技能名保存单个技能" },
    },
    store: STORE_FLAG,
  },
  examples: ['skillz store save ./my-skill -m "Explain the units"', "skillz store save ~/.claude/skills my-skill.zip"],
  async run(context, words, { id, message, store: file }) {
    const { importSkills } = await import("../../../lib/store/import.ts");
    const { lazyBundler: bundler } = await import("../../../lib/build/build.ts");
    const options = { words, cwd: context.cwd, id, message, bundler };
    return { ...(await withStore(context, file, (store) => importSkills(store, options))), storeFile: file };
  },
  reporter: async () => (await import("../../../lib/report/store/save.ts")).saveReporter,
});
