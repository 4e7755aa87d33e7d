import { diagnosticJson } from "../core/diagnostic.ts";
import { quoteShell } from "../core/escape.ts";
import { joinMessages, type Message, plural, translate } from "../core/locale.ts";
import type { PublishedItem, PublishReport } from "../publish/publish.ts";
import { SITE_FOLDER } from "../source/published-record.ts";
import { notBuiltText, writeWarnings } from "./build.ts";
import { findingLines } from "./folder-findings.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";

export const publishReporter: Reporter<PublishReport> = {
  *text(report, view) {
    for (const { path, name, diagnostics, isBuilt } of report.skills) {
      yield* findingLines(view, path, diagnostics);
      if (!isBuilt) yield line.result(notBuiltText(name, view));
    }
    if (!isAllBuilt(report)) yield line.result(NOTHING_WRITTEN);
    else if (report.check) yield* checkLines(report, view);
    else if (!view.quiet) yield* publishedLines(report, view);
  },

  *notices({ saved, warnings }, view) {
    yield* writeWarnings({ saved }, view);
    for (const { message } of warnings) yield line.warning(message);
  },

  json: (report, { showPath, locale }) => ({
    path: showPath(report.root),
    plugin: { name: report.name, version: report.version, marketplace: report.marketplaceName },
    written: isAllBuilt(report) && !report.check,
    stale: report.check && listChanged(report).length > 0,
    skills: report.skills.map(({ path, name, isBuilt, diagnostics }) => ({
      path: showPath(path),
      name,
      built: isBuilt,
      diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
    })),
    outputs: report.items.map(({ path, isEdited, ...item }) => ({ path: showPath(path), ...item, edited: isEdited })),
    warnings: report.warnings.map(({ code, message }) => ({ code, message: translate(message, locale) })),
    saved: report.saved,
    install: installRoutes(report),
  }),

  exitCode: (report) => (!isAllBuilt(report) || (report.check && listChanged(report).length > 0) ? 1 : 0),
};

const NOTHING_WRITTEN: Message = {
  en: "Nothing was written: every skill has to build first.",
  zh: "未写入任何内容：所有技能都必须先能构建。",
};

const isAllBuilt = ({ skills }: PublishReport): boolean => skills.every(({ isBuilt }) => isBuilt);
const listChanged = ({ items }: PublishReport): PublishedItem[] => items.filter(({ status }) => status !== "unchanged");

const DONE = {
  added: { en: "added", zh: "已添加" },
  updated: { en: "updated", zh: "已更新" },
  removed: { en: "removed", zh: "已删除" },
  unchanged: { en: "unchanged", zh: "无变化" },
} as const;
const DUE = {
  ...DONE,
  added: { en: "missing", zh: "缺失" },
  updated: { en: "stale", zh: "已过期" },
  removed: { en: "its source is gone", zh: "源文件已不存在" },
} as const;
const EDITED: Message = { en: "changed by hand", zh: "被手动修改过" };
const MAX_LISTED = 3;

function itemText({ path, status, changed }: PublishedItem, state: Message, { showPath, paint, say }: View): string {
  const paths = status === "updated" ? [...changed.slice(0, MAX_LISTED), ...(changed[MAX_LISTED] ? ["…"] : [])] : [];
  const details = joinMessages([state, ...(paths.length > 0 ? [joinMessages(paths)] : [])], { en: ": ", zh: "：" });
  return `${showPath(path)}  ${paint.dim(say(details))}`;
}

function* checkLines(report: PublishReport, view: View): Generator<Line> {
  const { name, version } = report;
  const changed = listChanged(report);
  for (const item of changed) {
    yield line.result(`${view.paint.red("✗")} ${itemText(item, item.isEdited ? EDITED : DUE[item.status], view)}`);
  }
  if (changed.length > 0) {
    yield line.result({
      en: "The published files are stale. Run skillz publish, and commit what it writes.",
      zh: "已发布的文件已过期。请运行 skillz publish，并提交它写入的文件。",
    });
  } else if (!view.quiet) {
    yield line.result({ en: `${name} ${version} is up to date.`, zh: `${name} ${version} 已是最新。` });
  }
}

function* publishedLines(report: PublishReport, view: View): Generator<Line> {
  const { name, version, skills } = report;
  const changed = listChanged(report);
  for (const item of changed) yield line.result(`${view.paint.green("✓")} ${itemText(item, DONE[item.status], view)}`);
  const en = `${name} ${version}, with ${plural(skills.length, "skill")},`;
  const zh = `${name} ${version}（${skills.length} 个技能）`;
  yield line.result(
    changed.length > 0
      ? {
          en: `${en} is ready. Commit and push it. Then people install it:`,
          zh: `${zh}已就绪。提交并推送后，用户可这样安装：`,
        }
      : { en: `${en} was up to date. People install it:`, zh: `${zh}已是最新。用户可这样安装：` },
  );
  const routes = installRoutes(report);
  const width = Math.max(...routes.map(({ tool }) => tool.length));
  for (const { tool, commands } of routes) {
    for (const [index, command] of commands.entries()) {
      yield line.result(`  ${view.paint.dim((index === 0 ? tool : "").padEnd(width))}  ${command}`);
    }
  }
  if (report.originUrl === undefined) yield line.result(NO_ORIGIN);
}

const NO_ORIGIN: Message = {
  en: "GIT_URL stands for the repository's address. It is filled in once Git has a remote named origin.",
  zh: "GIT_URL 代表仓库地址。为 Git 设置名为 origin 的远程仓库后，这里会显示实际地址。",
};

/** The addresses that are not known stand as GIT_URL and SITE_URL. */
function installRoutes(report: PublishReport): { tool: string; commands: string[] }[] {
  const { name, marketplaceName, originUrl, items } = report;
  // Without its ending, some installers take an address for a web page.
  const url = originUrl === undefined ? "GIT_URL" : quoteShell(withGitEnding(originUrl));
  const plugin = quoteShell(`${name}@${marketplaceName}`);
  const marketplace = (program: string, verb: string): string[] => [
    `${program} plugin marketplace add ${url}`,
    `${program} plugin ${verb} ${plugin}`,
  ];
  const fromSite = items.some(({ kind }) => kind === "site") ? ["SITE_URL"] : [];
  return [
    { tool: "skillz", commands: [url, ...fromSite].map((source) => `skillz install ${source}`) },
    { tool: "skills", commands: [url, ...fromSite].map((source) => `npx skills add ${source}`) },
    { tool: "Claude Code", commands: marketplace("claude", "install") },
    { tool: "Codex", commands: marketplace("codex", "add") },
    { tool: "Copilot", commands: marketplace("copilot", "install") },
    { tool: "Gemini CLI", commands: [`gemini extensions install ${url}`] },
    ...fromSite.map((site) => ({
      tool: "opencode.json",
      commands: [JSON.stringify({ skills: { urls: [`${site}/${SITE_FOLDER}/`] } })],
    })),
  ];
}

/** Azure's addresses have `_git` in the middle, and take no ending. */
const withGitEnding = (url: string): string => (/\/_git\/|\.git$/.test(url) ? url : `${url.replace(/\/$/, "")}.git`);
