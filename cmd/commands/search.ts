import { defineCommand } from "../cli/command.ts";
import { limitFlag } from "../cli/flags.ts";
import { availableOptions, INSTALLED_FLAGS } from "../flags/installed.ts";

const DEFAULT_LIMIT = 10;

export default defineCommand({
  listed: ["use", 3],
  summary: { en: "Find the installed skills that fit a request", zh: "查找适合某个请求的已安装技能" },
  usage: "<query…>",
  flags: { ...INSTALLED_FLAGS, limit: limitFlag(DEFAULT_LIMIT) },
  examples: ['skillz search "pull the tables out of this PDF"', "skillz search invoices --root ./skills --limit 3"],
  async run(context, words, flags) {
    const { searchInstalled } = await import("../../lib/source/search-installed.ts");
    return searchInstalled(words.join(" "), {
      ...availableOptions(context, flags),
      limit: flags.limit ?? DEFAULT_LIMIT,
    });
  },
  reporter: async () => (await import("../../lib/report/search.ts")).searchReporter,
});
