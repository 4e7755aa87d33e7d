import { defineCommand } from "../cli/command.ts";
import { availableOptions, INSTALLED_FLAGS } from "../flags/installed.ts";

export default defineCommand({
  listed: ["use", 2],
  summary: { en: "Print an installed skill, or one of its files", zh: "显示已安装的技能或其中的某个文件" },
  usage: "<name> [path]",
  flags: INSTALLED_FLAGS,
  examples: ["skillz show pdf", "skillz show pdf scripts/extract.py", "skillz show pdf --root ./skills --json"],
  async run(context, [name = "", file], flags) {
    const { showInstalled } = await import("../../lib/source/show-installed.ts");
    return showInstalled(name, { ...availableOptions(context, flags), file });
  },
  reporter: async () => (await import("../../lib/report/show.ts")).showReporter,
});
