import type { CatalogStatus } from "../catalog/entries.ts";
import { joinSentences, type Message, plural } from "../core/locale.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { InstalledCatalog } from "../source/catalog-installed.ts";
import { firstNames, MAKE_ROOM } from "./installed.ts";
import { type Line, line, type Reporter } from "./reporter.ts";
import { unavailableLines } from "./unavailable.ts";

const LOSSES: Readonly<Record<Exclude<CatalogStatus, "whole">, Message>> = {
  shortened: { en: "Description cut short", zh: "描述被截短" },
  "name-only": { en: "Listed by name only", zh: "只列出名称" },
  omitted: { en: "Left out for lack of room", zh: "因篇幅不足未列出" },
  hidden: { en: "Hidden from the model", zh: "对模型隐藏" },
};

export const catalogReporter: Reporter<InstalledCatalog> = {
  *text({ text, entries, host, descriptions }) {
    yield line.raw(text);
    if (entries.length === 0) yield line.note({ en: "No skills found.", zh: "没有找到技能。" });
    for (const [status, { en, zh }] of Object.entries(LOSSES)) {
      const names = entries.filter((entry) => entry.status === status).map(({ skill }) => skill.name);
      const listed = firstNames(names);
      if (names.length > 0) yield line.note({ en: `${en}: ${listed.en}`, zh: `${zh}：${listed.zh}` });
    }
    const cut = entries.filter(({ overBudget }) => overBudget).length;
    if (host && cut > 0) {
      const cause = {
        en: `The list is over the budget of ${HOSTS[host].title}, which cuts ${cut} of ${plural(entries.length, "skill")}.`,
        zh: `列表超出了 ${HOSTS[host].title} 的预算，${entries.length} 个技能中有 ${cut} 个被删减。`,
      };
      yield line.note(joinSentences(cause, MAKE_ROOM));
    }
    if (host) yield* hostNotes(host, descriptions);
  },
  json: ({ host, basis, text, entries }, { showPath }) => ({
    host,
    basis,
    text,
    skills: entries.map(({ skill, status, description, overBudget }) => {
      return { name: skill.name, path: showPath(skill.folder), status, description, overBudget };
    }),
  }),
  notices: unavailableLines,
};

function* hostNotes(host: HostId, descriptions: boolean): Generator<Line> {
  const { title, catalog } = HOSTS[host];
  if (!catalog) {
    yield line.note({
      en: `The prompt of ${title} is not public, so this is the commonest layout, with no budget.`,
      zh: `${title} 的提示词未公开，这里采用最常见的格式，且不设预算。`,
    });
  } else if (catalog.namesOnly && !descriptions) {
    yield line.note({
      en: `${title} shows no descriptions until its user turns them on. See that with --descriptions.`,
      zh: `${title} 默认不显示描述，需由用户开启。可用 --descriptions 查看开启后的效果。`,
    });
  }
}
