import { UsageError } from "../core/errors.ts";
import { escapeTerminal, escapeXml, oneLine } from "../core/escape.ts";
import { cutEvenly, type Fits, type Shortening } from "./budget.ts";
import {
  type Catalog,
  type CatalogEntry,
  type CatalogSkill,
  isListed,
  optsOutOfModelInvocation,
  withoutDescription,
} from "./entries.ts";
import { layOutCatalog } from "./layout.ts";
import { availableSkills } from "./xml.ts";

export const CATALOG_FORMATS = ["markdown", "xml", "json"] as const;
export type CatalogFormat = (typeof CATALOG_FORMATS)[number];

export interface CatalogOptions {
  /** The first line of the Markdown format, written as given. `# Available skills` by default. */
  readonly heading?: string | undefined;
  readonly format?: CatalogFormat | undefined;
  /** The most that the text's `length` may be. */
  readonly budget?: number | undefined;
}

const SHORTENING: Shortening = { shortest: 20, ellipsis: "…" };

/** The start of a line in which each `<` stands in a plain code span, where a backslash would show. */
const PLAIN_START = /^(?:[^`<\\[]|`[^`]+`(?!`))*/;

/** On one line, only raw HTML can reach beyond a list item. The rest of the author's Markdown stays as written. */
function withoutHtml(line: string): string {
  const plain = PLAIN_START.exec(line)?.[0] ?? "";
  return plain + line.slice(plain.length).replace(/\\.|<(?=[A-Za-z/!?])/g, (found) => (found === "<" ? "\\<" : found));
}

function markdownItem({ skill, description }: CatalogEntry): string {
  const name = escapeTerminal(oneLine(skill.name)).replace(/[\\`*[<]/g, "\\$&");
  return description ? `- **${name}** — ${withoutHtml(escapeTerminal(description))}\n` : `- **${name}**\n`;
}

const WRITERS: Readonly<Record<CatalogFormat, (entries: readonly CatalogEntry[], heading: string) => string>> = {
  markdown: (entries, heading) => (entries.length === 0 ? "" : `${heading}\n\n${entries.map(markdownItem).join("")}`),
  xml: (entries) => (entries.length === 0 ? "" : availableSkills(entries, { escape: escapeXml, indent: "  " })),
  json(entries) {
    const rows = entries.map(({ skill, description }) => ({ name: skill.name, description, path: skill.path }));
    return `${JSON.stringify(rows)}\n`;
  },
};

function checkOptions(format: CatalogFormat, budget: number): void {
  if (!CATALOG_FORMATS.includes(format)) {
    const all = CATALOG_FORMATS.join(", ");
    throw new UsageError(
      "invalid_input",
      { en: `Unknown catalog format "${format}".`, zh: `未知的目录格式“${format}”。` },
      { hint: { en: `The formats are ${all}.`, zh: `可用的格式：${all}。` } },
    );
  }
  if (!(budget >= 0)) {
    throw new UsageError(
      "invalid_input",
      { en: `A catalog's budget cannot be ${budget}.`, zh: `目录的预算不能是 ${budget}。` },
      { hint: { en: "Give a number of characters, such as 8000.", zh: "请给出字符数，例如 8000。" } },
    );
  }
}

/** The catalog's text, with what became of each skill. */
export function buildCatalog<Skill extends CatalogSkill>(
  skills: readonly Skill[],
  { heading = "# Available skills", format = "markdown", budget = Number.POSITIVE_INFINITY }: CatalogOptions = {},
): Catalog<Skill> {
  checkOptions(format, budget);
  const write = (listed: readonly CatalogEntry[]): string => WRITERS[format](listed, heading);
  const fits: Fits = (entries) => budget === Infinity || write(entries.filter(isListed)).length <= budget;
  const { text, entries } = layOutCatalog<Skill>(skills, {
    entry(skill) {
      const description = oneLine(skill.description);
      const entry = { skill, status: "whole", description, location: skill.path, overBudget: false } as const;
      return optsOutOfModelInvocation(skill) ? withoutDescription(entry, "hidden") : entry;
    },
    fit: (whole) => cutEvenly(whole, SHORTENING, fits),
    write,
  });
  // A budget can be too small even for JSON's empty array.
  return { text: text.length <= budget ? text : "", entries };
}

/** What Claude Code falls back on. */
const DEFAULT_BUDGET = 8000;

/** The same as `renderSkillCatalog`, but with a budget unless one is given. */
export function budgetedCatalog(skills: readonly CatalogSkill[], options: CatalogOptions = {}): string {
  return renderSkillCatalog(skills, { ...options, budget: options.budget ?? DEFAULT_BUDGET });
}

/** The list of skills for a model's prompt, in name order, without those that opt out of model invocation. */
export function renderSkillCatalog(skills: readonly CatalogSkill[], options?: CatalogOptions): string {
  return buildCatalog(skills, options).text;
}
