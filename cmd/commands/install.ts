import { defineCommand } from "../cli/command.ts";
import { STORE_FLAG } from "../cli/flags.ts";
import { withProgress } from "../cli/progress.ts";
import { PLACEMENT_FLAGS, placementRequest } from "../flags/install.ts";

export default defineCommand({
  listed: ["use", 5],
  summary: { en: "Build a skill and put it where agents look", zh: "构建技能并放到智能体会读取的位置" },
  usage: "<target…>",
  flags: {
    ...PLACEMENT_FLAGS,
    "no-lint": { description: { en: "Do not lint a workspace skill first", zh: "安装工作区技能前不运行 lint" } },
    store: STORE_FLAG,
  },
  examples: [
    "skillz install daily-report",
    "skillz install ./pdf.zip --global --host claude-code",
    "skillz install ./skills --dry-run",
    "skillz install store:daily-report",
  ],
  async run(context, words, flags) {
    const { installSkills } = await import("../../lib/install/install-many.ts");
    const store = flags.store === undefined ? undefined : context.resolvePath(flags.store);
    const request = { ...placementRequest(context, flags), lint: !flags["no-lint"], store };
    const label = { en: "Installing", zh: "正在安装" };
    return withProgress(context, { label }, (watch) => installSkills(words, { ...request, ...watch }));
  },
  reporter: async () => (await import("../../lib/report/install.ts")).installReporter,
});
