import { oneLine } from "../core/escape.ts";
import type { InstalledMatches } from "../source/search-installed.ts";
import { columns, descriptionCell } from "./columns.ts";
import { line, type Reporter } from "./reporter.ts";
import { unavailableLines } from "./unavailable.ts";

export const searchReporter: Reporter<InstalledMatches> = {
  text({ matches }, { paint }) {
    if (matches.length === 0) return [line.note({ en: "No skill matches.", zh: "没有匹配的技能。" })];
    const rows = matches.map(({ skill }) => [paint.bold(oneLine(skill.name)), descriptionCell(skill.description)]);
    return [line.result(columns(rows))];
  },
  json: ({ matches }, { showPath }) => ({
    results: matches.map(({ skill: { name, description, path }, score }) => ({
      name,
      description,
      path: showPath(path),
      score,
    })),
  }),
  notices: unavailableLines,
};
