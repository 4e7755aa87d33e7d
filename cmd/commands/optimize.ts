import { defineCommand } from "../cli/command.ts";
import { TRIGGER_FLAGS, terminalObserver, triggerSettings } from "../flags/eval.ts";

export default defineCommand({
  listed: ["verify", 7],
  summary: {
    en: "Find a description that loads a skill for the right prompts",
    zh: "寻找能让技能在该加载时才加载的描述",
  },
  usage: "<target>",
  flags: {
    write: { description: { en: "Put the description into SKILL.md", zh: "把该描述写入 SKILL.md" } },
    candidates: {
      value: "N",
      count: true,
      description: { en: "The most descriptions to try (default 5)", zh: "最多尝试的描述数（默认 5）" },
    },
    draft: { description: { en: "Only draft near misses, into evals/", zh: "只起草易混淆的反例，写入 evals/" } },
    ...TRIGGER_FLAGS,
  },
  examples: [
    "skillz optimize ./my-skill --rivals ~/.claude/skills",
    "skillz optimize ./my-skill --write",
    "skillz optimize ./my-skill --draft",
  ],
  async run(context, [word = "."], flags) {
    const { candidates, write } = flags;
    const settings = { ...triggerSettings(context, flags), locale: context.locale, candidates, write };
    const optimize = flags.draft
      ? (await import("../../lib/eval/optimize/draft.ts")).draftNearMisses
      : (await import("../../lib/eval/optimize/optimize.ts")).optimizeDescription;
    return optimize(word, settings, terminalObserver(context));
  },
  reporter: async () => (await import("../../lib/report/optimize.ts")).optimizeReporter,
});
