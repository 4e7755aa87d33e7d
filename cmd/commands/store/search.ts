import { columns, descriptionCell } from "../../../lib/report/columns.ts";
import { resultRecord } from "../../../lib/tools/records.ts";
import { defineCommand } from "../../cli/command.ts";
import { limitFlag, STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../store.ts";

/** A whole request shares some word with most skills, and the best must not scroll away. */
const ROWS = 20;

export default defineCommand({
  listed: ["serve", 3],
  summary: { en: "Find stored skills for a task, best first", zh: "按相关度查找存储库中适合某项任务的技能" },
  usage: "<query…>",
  flags: { limit: limitFlag(ROWS), store: STORE_FLAG },
  examples: ["skillz store search pdf", 'skillz store search "halve this bread recipe" --limit 3'],
  run: (context, words, flags) =>
    withStore(context, flags.store, async (store) => {
      const { json, terminal } = context;
      const { searchShelf } = await import("../../../lib/shelf/search.ts");
      const { isBroadQuery } = await import("../../../lib/search/broad.ts");
      const query = words.join(" ");
      const found = searchShelf(store, query, flags.limit);
      const shown = flags.limit || isBroadQuery(query) ? found : found.slice(0, ROWS);
      const more = found.length - shown.length;
      if (json) terminal.json({ results: found.map(resultRecord) });
      else if (found.length === 0) terminal.note({ en: "No stored skill matches.", zh: "存储库中没有匹配的技能。" });
      else {
        terminal.print(
          columns(shown.map(({ id, description }) => [terminal.paint.bold(id), descriptionCell(description)])),
        );
        if (more > 0)
          terminal.note({
            en: `${more} more match: raise --limit.`,
            zh: `另有 ${more} 个匹配结果，可调大 --limit 查看。`,
          });
      }
      return true;
    }),
});
