import { parseAnyHostIds } from "../../lib/hosts/folders.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["use", 8],
  summary: {
    en: "Say what is edited, missing or stale, and why an agent lacks a skill",
    zh: "查看哪些技能被改动、缺失或过时，以及智能体为何没有使用某个技能",
  },
  usage: "[name…]",
  flags: {
    host: { value: "ID", repeatable: true, description: { en: "Only for this host", zh: "只针对该宿主" } },
  },
  examples: ["skillz status", "skillz status pdf", "skillz status pdf --host claude-code"],
  async run({ cwd, env }, names, flags) {
    const { readStatus } = await import("../../lib/install/status.ts");
    return readStatus(names, { cwd, env, hosts: parseAnyHostIds(flags.host) });
  },
  reporter: async () => (await import("../../lib/report/status/reporter.ts")).statusReporter,
});
