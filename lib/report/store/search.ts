import { isBroadQuery } from "../../search/broad.ts";
import { searchRecord } from "../../shelf/records.ts";
import type { searchShelf } from "../../shelf/search.ts";
import { columns, descriptionCell } from "../columns.ts";
import { line, type Reporter } from "../reporter.ts";

interface StoreSearchReport {
  readonly query: string;
  readonly found: ReturnType<typeof searchShelf>;
  /** The most rows that the text shows, unless the query asks for every skill. */
  readonly rows: number;
}

export const storeSearchReporter: Reporter<StoreSearchReport> = {
  json: ({ found }) => ({ results: found.map(searchRecord) }),
  *text({ query, found, rows }, { paint }) {
    if (found.length === 0) {
      yield line.note({ en: "No stored skill matches.", zh: "存储库中没有匹配的技能。" });
      return;
    }
    const shown = isBroadQuery(query) ? found : found.slice(0, rows);
    yield line.result(columns(shown.map(({ id, description }) => [paint.bold(id), descriptionCell(description)])));
    const more = found.length - shown.length;
    if (more > 0)
      yield line.note({
        en: `${more} more match: raise --limit.`,
        zh: `另有 ${more} 个匹配结果，可调大 --limit 查看。`,
      });
  },
};
