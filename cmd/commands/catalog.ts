import { CATALOG_FORMATS } from "../../lib/catalog/render.ts";
import { defineCommand } from "../cli/command.ts";
import { availableOptions, INSTALLED_FLAGS } from "../flags/installed.ts";

export default defineCommand({
  listed: ["use", 4],
  summary: { en: "Print the list of skills that a model is shown", zh: "输出模型所看到的技能目录" },
  usage: "",
  flags: {
    ...INSTALLED_FLAGS,
    host: {
      value: "ID",
      description: { en: "Use this host's skills, layout and budget", zh: "使用该宿主的技能、格式和预算" },
    },
    format: {
      value: CATALOG_FORMATS.join("|"),
      choices: CATALOG_FORMATS,
      description: { en: "The layout, without --host", zh: "目录格式（不与 --host 同用）" },
    },
    budget: {
      value: "N",
      count: true,
      description: { en: "At most N characters, without --host", zh: "最多 N 个字符（不与 --host 同用）" },
    },
    descriptions: {
      description: {
        en: "As with descriptions turned on, where a host leaves them out",
        zh: "对默认省略描述的宿主，按开启描述后的情形显示",
      },
    },
  },
  examples: ["skillz catalog", "skillz catalog --host copilot", "skillz catalog --format xml --budget 8000"],
  async run(context, _, flags) {
    const { catalogInstalled } = await import("../../lib/source/catalog-installed.ts");
    const { format, budget, descriptions } = flags;
    return catalogInstalled({ ...availableOptions(context, flags), format, budget, descriptions });
  },
  reporter: async () => (await import("../../lib/report/catalog.ts")).catalogReporter,
});
