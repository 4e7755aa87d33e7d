import { parseHostIds } from "../../lib/hosts/table.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["verify", 3],
  summary: { en: "List the lint rules, or explain one", zh: "列出检查规则，或解释其中一条" },
  usage: "[id]",
  flags: {
    host: {
      value: "ID",
      repeatable: true,
      description: { en: "Show as off the rules that are for other hosts", zh: "把只针对其他宿主的规则显示为 off" },
    },
  },
  examples: ["skillz rules", "skillz rules description-cut", "skillz rules --host claude-ai --json"],
  async run({ cwd }, [id], flags) {
    const { lookUpRules } = await import("../../lib/report/rules.ts");
    return lookUpRules(id, { cwd, hosts: parseHostIds(flags.host) });
  },
  reporter: async () => (await import("../../lib/report/rules.ts")).rulesReporter,
});
