import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { PLACEMENT_FLAGS, placementRequest } from "../flags/install.ts";

export default defineCommand({
  listed: ["use", 6],
  summary: { en: "Bring locked skills up to date, keeping your edits", zh: "更新已锁定的技能，并保留本地改动" },
  usage: "[name…]",
  flags: {
    global: PLACEMENT_FLAGS.global,
    force: {
      description: {
        en: "Drop local edits instead of merging them; saves a copy first",
        zh: "放弃而不是合并本地改动；会先保存副本",
      },
    },
    "dry-run": PLACEMENT_FLAGS["dry-run"],
    diff: { description: { en: "Show the text of each change", zh: "显示每处改动的内容" } },
  },
  examples: ["skillz update --dry-run --diff", "skillz update pdf", "skillz update --global"],
  async run(context, names, flags) {
    const [{ updateSkills }, { fetchPrompts }] = await Promise.all([
      import("../../lib/install/update.ts"),
      import("../cli/install-prompts.ts"),
    ]);
    const request = {
      ...placementRequest(context, { ...flags, host: [] }),
      diff: flags.diff,
      ...fetchPrompts(context),
    };
    const label = { en: "Updating", zh: "正在更新" };
    return withProgress(context, { label }, (watch) => updateSkills(names, { ...request, ...watch }));
  },
  reporter: async () => (await import("../../lib/report/update.ts")).updateReporter,
});
