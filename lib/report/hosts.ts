import { basename } from "node:path";
import { escapeTerminal, oneLine } from "../core/escape.ts";
import { type Locale, type Message, plural, translate } from "../core/locale.ts";
import { type HostResult, isDroppedOrCut, isUnread } from "../hosts/compare.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { HostsReport, SkillInHosts } from "../lint/host-comparison.ts";
import { columns } from "./columns.ts";
import { HOST_STATUS_WORDS, hostStatus, type VerdictStatus } from "./host-status.ts";
import { line, type Reporter, type View } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";
import type { Paint } from "./style.ts";

/** Characters of a description that a note shows. */
const EXCERPT = 100;

const isDocumented = (host: HostId): boolean => HOSTS[host].basis === "documented";
const labelOf = (host: HostId): string => (isDocumented(host) ? `${host}*` : host);
const shown = (text: string): string => escapeTerminal(oneLine(text));

const STATUS_COLORS: Readonly<Record<VerdictStatus, keyof Paint>> = {
  unknown: "red",
  drops: "red",
  cuts: "red",
  skips: "dim",
  hides: "cyan",
  alters: "yellow",
  ok: "green",
};

function statusCell(result: HostResult, { paint, say }: View): string {
  const status = hostStatus(result);
  return paint[STATUS_COLORS[status]](say(HOST_STATUS_WORDS[status]));
}

function excerpt(description: string, keep: "start" | "end"): string {
  const characters = [...oneLine(description)];
  if (characters.length <= EXCERPT) return characters.join("");
  return keep === "start" ? `${characters.slice(0, EXCERPT).join("")}…` : `…${characters.slice(-EXCERPT).join("")}`;
}

function cutNote(kept: string, lost: string): Message {
  const [before, after] = [excerpt(kept, "end"), excerpt(lost, "start")];
  return lost.startsWith("#")
    ? {
        en: `reads only "${before}": to YAML, "${after}" is a comment`,
        zh: `只读到“${before}”：YAML 把“${after}”当作注释`,
      }
    : { en: `reads only "${before}", and loses "${after}"`, zh: `只读到“${before}”，丢失了“${after}”` };
}

function* notesOf(result: HostResult, name: string, withDescription: boolean): Generator<Message> {
  const { host, verdict, fidelity, lost } = result;
  if (!verdict.loads) return yield verdict.reason;
  const text = excerpt(verdict.description, "start");
  if (lost !== undefined) yield cutNote(verdict.description, lost);
  else if (withDescription || fidelity === "altered") yield { en: `reads "${text}"`, zh: `读到“${text}”` };
  if (verdict.name !== name) yield { en: `calls it "${verdict.name}"`, zh: `使用的名称是“${verdict.name}”` };
  if (verdict.hiddenBecause) {
    const { en, zh } = verdict.hiddenBecause;
    return yield { en: `does not offer it to the model: ${en}`, zh: `不会把它提供给模型：${zh}` };
  }
  const { namesOnly, descriptionChars = Number.POSITIVE_INFINITY } = HOSTS[host].catalog ?? {};
  if (namesOnly) {
    if (withDescription) yield { en: "by default shows the model only the name", zh: "默认只向模型展示名称" };
  } else if ([...verdict.description].length > descriptionChars) {
    yield {
      en: `shows the model the first ${descriptionChars} characters`,
      zh: `只向模型展示前 ${descriptionChars} 个字符`,
    };
  }
}

/** Hosts with the same thing to say share a line. */
function noteLines({ name, results }: SkillInHosts, withDescription: boolean, view: View): string[] {
  const hostsByNote = new Map<string, HostId[]>();
  for (const result of results) {
    for (const note of notesOf(result, name, withDescription)) {
      const text = shown(translate(note, view.locale));
      hostsByNote.set(text, [...(hostsByNote.get(text) ?? []), result.host]);
    }
  }
  return [...hostsByNote].map(([note, hosts]) => {
    const all = hosts.length > 2 && hosts.length === results.length;
    const who = all ? view.say({ en: "every host", zh: "所有宿主" }) : hosts.map(labelOf).join(", ");
    return `  ${view.paint.dim(view.say({ en: `${who}: `, zh: `${who}：` }))}${note}`;
  });
}

function oneSkill(skill: SkillInHosts, view: View): string[] {
  const { paint } = view;
  const rows = skill.results.map((result) => [
    labelOf(result.host),
    paint.dim(HOSTS[result.host].version),
    statusCell(result, view),
  ]);
  const title = paint.bold(shown(skill.name)) + (skill.path === skill.name ? "" : ` ${paint.dim(shown(skill.path))}`);
  return [`${title}\n${columns(rows, "  ")}`, noteLines(skill, true, view).join("\n")];
}

function manySkills(skills: readonly SkillInHosts[], hosts: readonly HostId[], view: View): string[] {
  const { paint, say } = view;
  const heading = [say({ en: "skill", zh: "技能" }), ...hosts.map(labelOf)].map(paint.bold);
  const namesDiffer = new Set(skills.map(({ path }) => basename(path))).size === skills.length;
  const rows = skills.map(({ path, results }) => [
    shown(namesDiffer ? basename(path) : path),
    ...results.map((result) => statusCell(result, view)),
  ]);
  const notes = skills.flatMap((skill) => {
    const lines = noteLines(skill, false, view);
    return lines.length > 0 ? [[paint.bold(shown(skill.path)), ...lines].join("\n")] : [];
  });
  return [columns([heading, ...rows]), ...notes];
}

/** A row a host for one skill, and a row a skill for more. Reasons and descriptions stand underneath. */
function hostsText(skills: readonly SkillInHosts[], hosts: readonly HostId[], view: View): string {
  const [first] = skills;
  const blocks = first && skills.length === 1 ? oneSkill(first, view) : manySkills(skills, hosts, view);
  const footnote = view.say({
    en: "* documented: predicted from the host's docs or source. The others were measured.",
    zh: "* 未实测：依据宿主的文档或源码推断；其余均为实测。",
  });
  return [...blocks, ...(hosts.some(isDocumented) ? [view.paint.dim(footnote)] : [])].join("\n\n");
}

function hostsSummary(skills: readonly SkillInHosts[]): Message {
  const failed = skills.filter(({ fails }) => fails).length;
  const failures = skills
    .filter(({ fails }) => !fails)
    .map(({ results }) => results.filter((result) => isDroppedOrCut(result) && !isUnread(result)));
  const elsewhere = failures.filter((results) => results.length > 0).length;
  const counted = {
    en: `${plural(skills.length, "skill")}: ${failed} dropped or cut`,
    zh: `${skills.length} 个技能：${failed} 个被丢弃或截断`,
  };
  if (elsewhere === 0) return counted;
  const hosts = [...new Set(failures.flat().map(({ host }) => host))];
  return {
    en: `${counted.en} by a chosen host; ${elsewhere} by ${hosts.join(", ")}, not chosen`,
    zh: `${skills.length} 个技能：${failed} 个被所选宿主丢弃或截断；${elsewhere} 个只在未选的宿主（${hosts.join("、")}）中有问题`,
  };
}

function resultJson({ host, verdict, fidelity }: HostResult, locale: Locale): object {
  const { basis } = HOSTS[host];
  if (!verdict.loads) return { loads: false, cause: verdict.cause, reason: translate(verdict.reason, locale), basis };
  const { hiddenBecause, ...loaded } = verdict;
  return {
    ...loaded,
    ...(hiddenBecause && { reason: translate(hiddenBecause, locale) }),
    ...(fidelity === "cut" && { cut: true }),
    basis,
  };
}

/** Keyed by host. */
export function hostResultsJson(results: readonly HostResult[], locale: Locale): object {
  return Object.fromEntries(results.map((result) => [result.host, resultJson(result, locale)]));
}

export const hostsReporter: Reporter<HostsReport> = {
  *text({ skills, hosts, skipped }, view) {
    const listed = skills.filter(({ fails }) => fails || !view.quiet);
    if (listed.length > 0) {
      yield line.result(
        hostsText(
          listed.map((skill) => ({ ...skill, path: view.showPath(skill.path) })),
          hosts,
          view,
        ),
      );
      yield line.result(hostsSummary(skills));
    }
    yield* skippedLines(skipped);
  },
  json: ({ skills, skipped }, view) => ({
    skills: skills.map(({ path, name, results }) => ({
      path: view.showPath(path),
      name,
      hosts: hostResultsJson(results, view.locale),
    })),
    skipped: skippedJson(skipped, view),
  }),
  exitCode: ({ skills }) => (skills.some(({ fails }) => fails) ? 1 : 0),
};
