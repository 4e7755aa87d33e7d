import { oneLine } from "../core/escape.ts";
import { type Message, translate } from "../core/locale.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import type { InstalledListing, ListedFolder, ListedSkill } from "../source/list-installed.ts";
import type { HostStatus, InstalledSkill } from "../source/survey.ts";
import { columns, descriptionCell } from "./columns.ts";
import { misplacedJson, misplacedNote, recordNote } from "./installed.ts";
import { line, type Reporter, type View } from "./reporter.ts";
import { rootProblemLines } from "./unavailable.ts";

const NONE: Message = {
  en: "No skills found. Add one with: skillz install <target>",
  zh: "没有找到技能。可运行 skillz install <target> 安装。",
};

export const listReporter: Reporter<InstalledListing> = {
  text: ({ skills }, view) => [
    skills.length > 0 ? line.result(skills.map((skill) => skillText(skill, view)).join("\n")) : line.note(NONE),
  ],
  json: ({ skills, problems, misplaced }, view) => ({
    skills: skills.map((skill) => skillJson(skill, view)),
    skipped: problems.map(({ file, rule, message }) => ({
      path: view.showPath(file),
      rule,
      message: view.say(message),
    })),
    misplaced: misplacedJson(misplaced, view),
  }),
  notices: ({ problems, misplaced }, view) => [
    ...rootProblemLines(problems, view),
    ...misplaced.map((skill) => line.warning(misplacedNote(skill, view))),
  ],
};

function skillJson({ name, description, first, folders }: ListedSkill, { showPath, locale }: View): object {
  function statusJson(status: HostStatus, { conflicts }: ListedFolder): object {
    if (status.status === "loads") return { status: "loads", hidden: status.hidden };
    if (status.status === "dropped") return { status: "dropped", reason: translate(status.reason, locale) };
    if (status.status === "disabled")
      return { status: "disabled", file: showPath(status.restriction.file), setting: status.restriction.setting };
    return { status: "shadowed", by: showPath(status.by.path), identical: !conflicts.includes(status.by) };
  }
  return {
    name,
    description,
    path: showPath(first.path),
    scope: first.root.scope,
    hosts: [...new Set(folders.flatMap(({ loadedBy }) => loadedBy))],
    shadowed: folders.filter(({ conflicts }) => conflicts.length > 0).map(({ skill }) => showPath(skill.path)),
    copies: folders.map((folder) => ({
      path: showPath(folder.skill.path),
      scope: folder.skill.root.scope,
      plugin: folder.skill.root.plugin?.id,
      installer: folder.record?.installer,
      source: folder.record?.source,
      hosts: Object.fromEntries([...folder.skill.hosts].map(([host, status]) => [host, statusJson(status, folder)])),
    })),
  };
}

function skillText({ name, description, folders }: ListedSkill, view: View): string {
  const { paint, say, homePath } = view;
  const rows = folders.flatMap((folder) => {
    const { skill, loadedBy, record } = folder;
    const remarks = [
      ...(loadedBy.length > 0 ? [loadedBy.join(", ")] : []),
      ...whyUnused(folder, view).map(paint.yellow),
    ];
    const [head = paint.dim(twinNote(skill, view)), ...rest] = remarks;
    const from = record ? `  ${paint.dim(oneLine(say(recordNote(record))))}` : "";
    return [[oneLine(homePath(skill.path)), head + from], ...rest.map((remark) => ["", remark])];
  });
  return `${paint.bold(oneLine(name))}  ${paint.dim(descriptionCell(description))}\n${columns(rows, "  ")}`;
}

function twinNote({ hosts }: InstalledSkill, { say, homePath }: View): string {
  const winner = [...hosts.values()].find((status) => status.status === "shadowed")?.by;
  const path = winner && oneLine(homePath(winner.path));
  return path ? say({ en: `unused: identical to ${path}, which wins`, zh: `未使用：与优先的 ${path} 相同` }) : "";
}

/** One line for each cause, with the hosts that it concerns. */
function whyUnused({ skill, conflicts }: ListedFolder, { say, homePath }: View): string[] {
  function shadowedBy(winner: InstalledSkill): string {
    const path = oneLine(homePath(winner.path));
    // With no host, the folders were only ranked, and not compared.
    if (skill.hosts.size === 0) return say({ en: `shadowed by ${path}`, zh: `被 ${path} 遮蔽` });
    return say({ en: `shadowed by ${path}, which differs`, zh: `被内容不同的 ${path} 遮蔽` });
  }
  if (skill.hosts.size === 0) return conflicts.map(shadowedBy);
  const causes = new Map<string, AnyHostId[]>();
  const note = (host: AnyHostId, cause: string): void => void causes.set(cause, [...(causes.get(cause) ?? []), host]);
  for (const [host, status] of skill.hosts) {
    if (status.status === "dropped") {
      note(host, say({ en: `dropped, because ${status.reason.en}`, zh: `不加载，因为${status.reason.zh}` }));
    } else if (status.status === "disabled") {
      const file = oneLine(homePath(status.restriction.file));
      note(host, say({ en: `disabled in ${file}`, zh: `已在 ${file} 中停用` }));
    } else if (status.status === "shadowed") {
      if (conflicts.includes(status.by)) note(host, shadowedBy(status.by));
    } else if (status.hidden) note(host, say({ en: "hidden from the model", zh: "对模型隐藏" }));
  }
  return [...causes].map(([cause, hosts]) => `${hosts.join(", ")}: ${cause}`);
}
