import { parseHostIds } from "../../lib/hosts/table.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["verify", 2],
  summary: { en: "Show what each agent makes of a skill", zh: "查看每个智能体会如何加载技能" },
  usage: "[target…]",
  flags: {
    host: {
      value: "ID",
      repeatable: true,
      description: { en: "Show only this host", zh: "只显示该宿主" },
    },
  },
  examples: [
    "skillz hosts",
    "skillz hosts ./my-skill --host codex --host copilot",
    "skillz hosts ~/.agents/skills --json",
  ],
  async run({ cwd, env }, args, flags) {
    const { compareTargets } = await import("../../lib/lint/host-comparison.ts");
    return compareTargets(args, { cwd, env, chosen: parseHostIds(flags.host) });
  },
  reporter: async () => (await import("../../lib/report/hosts.ts")).hostsReporter,
});
