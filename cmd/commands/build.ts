import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { CACHE_FLAGS, cacheOptions } from "../flags/cache.ts";
import { OUTPUT_FLAGS, outputOptions } from "../flags/output.ts";

export default defineCommand({
  listed: ["author", 4],
  summary: { en: "Lint, bundle and zip skills", zh: "检查、打包并压缩技能" },
  usage: "[target…]",
  flags: {
    minify: { description: { en: "Make the script smaller", zh: "压缩脚本体积" } },
    "no-lint": { description: { en: "Check only what no skill can do without", zh: "只做最基本的检查" } },
    "no-pack": { description: { en: "Write no zip", zh: "不生成 zip" } },
    ...CACHE_FLAGS,
    ...OUTPUT_FLAGS,
  },
  examples: ["skillz build", "skillz build daily-report --minify", "skillz build ./skills --out release"],
  async run(context, words, flags) {
    const { buildTargets } = await import("../../lib/build/build-targets.ts");
    return withProgress(context, { label: { en: "Building", zh: "正在构建" } }, (watch) =>
      buildTargets(words, {
        ...outputOptions(context, flags),
        lint: !flags["no-lint"],
        minify: flags.minify,
        zip: !flags["no-pack"],
        cache: cacheOptions(context, flags),
        ...watch,
      }),
    );
  },
  reporter: async () => (await import("../../lib/report/build.ts")).buildReporter,
});
