import type { Catalog, CatalogEntry, CatalogStatus } from "../../lib/catalog/entries.ts";
import { hostCatalog } from "../../lib/catalog/host.ts";
import { buildCatalog, CATALOG_FORMATS } from "../../lib/catalog/render.ts";
import type { SkillInfo } from "../../lib/compat/clarvis/merge.ts";
import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import { HOSTS, type HostId } from "../../lib/hosts/table.ts";
import { type Context, defineCommand } from "../cli/command.ts";
import { type Available, availableSkills, hostOf, PLACE_FLAGS } from "../installed.ts";

const LOSSES: Readonly<Record<Exclude<CatalogStatus, "whole">, Message>> = {
  shortened: { en: "Description cut short", zh: "描述被截短" },
  "name-only": { en: "Listed by name only", zh: "只列出名称" },
  omitted: { en: "Left out for lack of room", zh: "因篇幅不足未列出" },
  hidden: { en: "Hidden from the model", zh: "对模型隐藏" },
};

export default defineCommand({
  listed: ["use", 4],
  summary: { en: "Print the list of skills that a model is shown", zh: "输出模型所看到的技能目录" },
  usage: "",
  flags: {
    ...PLACE_FLAGS,
    host: {
      value: "ID",
      description: { en: "Use this host's skills, layout and budget", zh: "使用该宿主的技能、格式和预算" },
    },
    format: {
      value: CATALOG_FORMATS.join("|"),
      choices: CATALOG_FORMATS,
      description: { en: "The layout, without --host", zh: "目录格式（不与 --host 同用）" },
    },
    budget: {
      value: "N",
      count: true,
      description: { en: "At most N characters, without --host", zh: "最多 N 个字符（不与 --host 同用）" },
    },
    descriptions: {
      description: {
        en: "As with descriptions turned on, where a host leaves them out",
        zh: "对默认省略描述的宿主，按开启描述后的情形显示",
      },
    },
  },
  examples: ["skillz catalog", "skillz catalog --host copilot", "skillz catalog --format xml --budget 8000"],
  async run(context, _, flags) {
    const { json, terminal, showPath } = context;
    const { format, budget, descriptions } = flags;
    const host = hostOf(flags);
    if (host && (format || budget)) {
      throw new UsageError("bad_usage", {
        en: "A host has its own layout and budget: leave out --format and --budget, or --host.",
        zh: "宿主有自己的格式和预算：请去掉 --format 和 --budget，或去掉 --host。",
      });
    }
    const skills = await availableSkills(context, flags);
    const { text, entries, basis } = host
      ? catalogIn(host, skills, descriptions)
      : { ...buildCatalog(skills.map(infoOf), { format, budget }), basis: undefined };
    if (json) {
      const rows = entries.map(({ skill, status, description, overBudget }) => {
        return { name: skill.name, path: showPath(skill.dir), status, description, overBudget };
      });
      terminal.json({ host, basis, text, skills: rows });
      return true;
    }
    terminal.raw(text);
    if (entries.length === 0) terminal.note({ en: "No skills found.", zh: "没有找到技能。" });
    noteLosses(context, entries);
    if (host) noteTraits(context, host, descriptions);
    return true;
  },
});

const infoOf = ({ info }: Available): SkillInfo => info;

function catalogIn(
  host: HostId,
  skills: readonly Available[],
  descriptions: boolean,
): Catalog<SkillInfo> & { basis: string } {
  const shown = hostCatalog(host, skills.filter(({ hidden }) => !hidden).map(infoOf), { descriptions });
  const hidden = skills
    .filter(({ hidden }) => hidden)
    .map(({ info }): CatalogEntry<SkillInfo> => {
      return { skill: info, status: "hidden", description: "", location: undefined, overBudget: false };
    });
  return { ...shown, entries: [...shown.entries, ...hidden] };
}

function noteLosses({ terminal }: Context, entries: readonly CatalogEntry[]): void {
  for (const [status, { en, zh }] of Object.entries(LOSSES)) {
    const names = entries.filter((entry) => entry.status === status).map(({ skill }) => skill.name);
    if (names.length > 0) terminal.note({ en: `${en}: ${names.join(", ")}`, zh: `${zh}：${names.join("、")}` });
  }
}

function noteTraits({ terminal }: Context, host: HostId, descriptions: boolean): void {
  const { title, catalog } = HOSTS[host];
  if (!catalog) {
    terminal.note({
      en: `The prompt of ${title} is not public, so this is the commonest layout, with no budget.`,
      zh: `${title} 的提示词未公开，这里采用最常见的格式，且不设预算。`,
    });
  } else if (catalog.namesOnly && !descriptions) {
    terminal.note({
      en: `${title} shows no descriptions until its user turns them on. See that with --descriptions.`,
      zh: `${title} 默认不显示描述，需由用户开启。可用 --descriptions 查看开启后的效果。`,
    });
  }
}
