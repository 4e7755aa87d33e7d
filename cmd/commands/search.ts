import { oneLine } from "../../lib/core/escape.ts";
import { columns, descriptionCell } from "../../lib/report/columns.ts";
import { defineCommand } from "../cli/command.ts";
import { limitFlag } from "../cli/flags.ts";
import { availableSkills, PLACE_FLAGS } from "../installed.ts";

export default defineCommand({
  listed: ["use", 3],
  summary: { en: "Find the installed skills that fit a request", zh: "查找适合某个请求的已安装技能" },
  usage: "<query…>",
  flags: { ...PLACE_FLAGS, limit: limitFlag(10) },
  examples: ['skillz search "pull the tables out of this PDF"', "skillz search invoices --root ./skills --limit 3"],
  async run(context, words, flags) {
    const { json, terminal, showPath } = context;
    const { registryOf } = await import("../../lib/compat/clarvis/registry.ts");
    // Of two that one host lists under one name, the registry keeps the later.
    const skills = (await availableSkills(context, flags)).reverse();
    const matches = registryOf({ skills, findings: [] }, true).search(words.join(" "), { limit: flags.limit });
    if (json) {
      terminal.json({
        results: matches.map(({ name, description, dir, score }) => ({
          name,
          description,
          path: showPath(dir),
          score,
        })),
      });
    } else if (matches.length === 0) terminal.note({ en: "No skill matches.", zh: "没有匹配的技能。" });
    else {
      const rows = matches.map(({ name, description }) => [
        terminal.paint.bold(oneLine(name)),
        descriptionCell(description),
      ]);
      terminal.print(columns(rows));
    }
    return true;
  },
});
