import { parseAnyHostIds } from "../../lib/hosts/folders.ts";
import { defineCommand } from "../cli/command.ts";
import { checkRoots, INSTALLED_FLAGS } from "../flags/installed.ts";

export default defineCommand({
  listed: ["use", 1],
  summary: {
    en: "List the installed skills, and which agents load them",
    zh: "列出已安装的技能，以及哪些智能体会加载它们",
  },
  usage: "",
  flags: { ...INSTALLED_FLAGS, host: { ...INSTALLED_FLAGS.host, repeatable: true } },
  examples: ["skillz list", "skillz list --host codex", "skillz list --root ./skills --json"],
  async run(context, _, flags) {
    const { listInstalled } = await import("../../lib/source/list-installed.ts");
    const { cwd, env } = context;
    return listInstalled({ cwd, env, hosts: parseAnyHostIds(flags.host), roots: checkRoots(context, flags.root) });
  },
  reporter: async () => (await import("../../lib/report/list.ts")).listReporter,
});
