import { defineCommand } from "../cli/command.ts";
import { OUTPUT_FLAGS, outputOptions } from "../flags/output.ts";

export default defineCommand({
  listed: ["author", 5],
  summary: { en: "Zip what was built", zh: "把构建产物压缩成 zip" },
  usage: "[target…]",
  flags: OUTPUT_FLAGS,
  examples: ["skillz pack daily-report", "skillz pack --out release"],
  async run(context, words, flags) {
    const { packTargets } = await import("../../lib/build/pack.ts");
    return packTargets(words, outputOptions(context, flags));
  },
  reporter: async () => (await import("../../lib/report/pack.ts")).packReporter,
});
