import { defineCommand } from "../cli/command.ts";
import { PLACEMENT_FLAGS, placementRequest } from "../flags/install.ts";

export default defineCommand({
  listed: ["use", 7],
  summary: { en: "Remove a skill that skillz installed", zh: "移除由 skillz 安装的技能" },
  usage: "<name…>",
  flags: PLACEMENT_FLAGS,
  examples: ["skillz uninstall daily-report", "skillz uninstall daily-report --global --dry-run"],
  async run(context, names, flags) {
    const { uninstallSkills } = await import("../../lib/install/uninstall-many.ts");
    return uninstallSkills(names, { ...placementRequest(context, flags), showPath: context.view.homePath });
  },
  reporter: async () => (await import("../../lib/report/install.ts")).uninstallReporter,
});
