import { HOST_IDS, parseHostIds } from "../../lib/hosts/table.ts";
import { assertReadsFolders, readsFolders } from "../../lib/install/destinations.ts";
import { defineCommand } from "../cli/command.ts";
import { PLACE_FLAGS, survey, warnOfSkipped } from "../installed.ts";
import { listingJson, listingOf, listingText } from "../list-report.ts";

export default defineCommand({
  listed: ["use", 1],
  summary: {
    en: "List the installed skills, and which agents load them",
    zh: "列出已安装的技能，以及哪些智能体会加载它们",
  },
  usage: "",
  flags: { ...PLACE_FLAGS, host: { ...PLACE_FLAGS.host, repeatable: true } },
  examples: ["skillz list", "skillz list --host codex", "skillz list --root ./skills --json"],
  async run(context, _, flags) {
    const { json, terminal, showPath } = context;
    const chosen = parseHostIds(flags.host);
    const ownFolders = flags.root.length === 0;
    if (ownFolders) chosen.forEach(assertReadsFolders);
    const hosts = ownFolders && chosen.length === 0 ? HOST_IDS.filter(readsFolders) : chosen;
    const { copies, skipped } = await survey(context, hosts, flags.root);
    const listing = listingOf(copies);
    warnOfSkipped(context, skipped);
    if (json) {
      terminal.json({
        skills: listing.map((listed) => listingJson(listed, context)),
        skipped: skipped.map(({ file, rule, message }) => ({
          path: showPath(file),
          rule,
          message: terminal.say(message),
        })),
      });
    } else if (listing.length > 0) terminal.print(listing.map((listed) => listingText(listed, context)).join("\n"));
    else {
      terminal.note({
        en: "No skills found. Add one with: skillz install <target>",
        zh: "没有找到技能。可运行 skillz install <target> 安装。",
      });
    }
    return true;
  },
});
