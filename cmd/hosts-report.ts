import { basename } from "node:path";
import { escapeTerminal, oneLine } from "../lib/core/escape.ts";
import { type Locale, type Message, plural, translate } from "../lib/core/locale.ts";
import { isFailure, type Outcome } from "../lib/hosts/compare.ts";
import { HOSTS, type HostId } from "../lib/hosts/table.ts";
import { columns } from "../lib/report/columns.ts";
import type { Terminal } from "./cli/terminal.ts";

export interface SkillOutcomes {
  readonly path: string;
  readonly name: string;
  readonly outcomes: readonly Outcome[];
}

/** Characters of a description that a note shows. */
const EXCERPT = 100;

const isDocumented = (host: HostId): boolean => HOSTS[host].basis === "documented";
const labelOf = (host: HostId): string => (isDocumented(host) ? `${host}*` : host);
const shown = (text: string): string => escapeTerminal(oneLine(text));

function statusOf({ verdict, fidelity }: Outcome, { paint, say }: Terminal): string {
  if (!verdict.loads) {
    const unknown = verdict.cause === "limit" || verdict.cause === "unreadable";
    return paint.red(say(unknown ? { en: "unknown", zh: "未知" } : { en: "drops", zh: "丢弃" }));
  }
  if (fidelity === "cut") return paint.red(say({ en: "cuts", zh: "截断" }));
  if (verdict.hidden) return paint.cyan(say({ en: "hides", zh: "隐藏" }));
  if (fidelity === "altered") return paint.yellow(say({ en: "alters", zh: "改写" }));
  return paint.green(say({ en: "ok", zh: "正常" }));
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

function* notesOf(outcome: Outcome, name: string, withDescription: boolean): Generator<Message> {
  const { host, verdict, fidelity, lost } = outcome;
  if (!verdict.loads) return yield verdict.reason;
  const text = excerpt(verdict.description, "start");
  if (lost !== undefined) yield cutNote(verdict.description, lost);
  else if (withDescription || fidelity === "altered") yield { en: `reads "${text}"`, zh: `读到“${text}”` };
  if (verdict.name !== name) yield { en: `calls it "${verdict.name}"`, zh: `使用的名称是“${verdict.name}”` };
  if (verdict.hidden) return yield { en: "does not offer it to the model", zh: "不会把它提供给模型" };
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
function noteLines({ name, outcomes }: SkillOutcomes, withDescription: boolean, terminal: Terminal): string[] {
  const hostsByNote = new Map<string, HostId[]>();
  for (const outcome of outcomes) {
    for (const note of notesOf(outcome, name, withDescription)) {
      const text = shown(translate(note, terminal.locale));
      hostsByNote.set(text, [...(hostsByNote.get(text) ?? []), outcome.host]);
    }
  }
  return [...hostsByNote].map(([note, hosts]) => {
    const all = hosts.length > 2 && hosts.length === outcomes.length;
    const who = all ? terminal.say({ en: "every host", zh: "所有宿主" }) : hosts.map(labelOf).join(", ");
    return `  ${terminal.paint.dim(`${who}:`)} ${note}`;
  });
}

function oneSkill(skill: SkillOutcomes, terminal: Terminal): string[] {
  const { paint } = terminal;
  const rows = skill.outcomes.map((outcome) => [
    labelOf(outcome.host),
    paint.dim(HOSTS[outcome.host].version),
    statusOf(outcome, terminal),
  ]);
  const title = paint.bold(shown(skill.name)) + (skill.path === skill.name ? "" : ` ${paint.dim(shown(skill.path))}`);
  return [`${title}\n${columns(rows, "  ")}`, noteLines(skill, true, terminal).join("\n")];
}

function manySkills(skills: readonly SkillOutcomes[], hosts: readonly HostId[], terminal: Terminal): string[] {
  const { paint, say } = terminal;
  const heading = [say({ en: "skill", zh: "技能" }), ...hosts.map(labelOf)].map(paint.bold);
  const namesDiffer = new Set(skills.map(({ path }) => basename(path))).size === skills.length;
  const rows = skills.map(({ path, outcomes }) => [
    shown(namesDiffer ? basename(path) : path),
    ...outcomes.map((outcome) => statusOf(outcome, terminal)),
  ]);
  const notes = skills.flatMap((skill) => {
    const lines = noteLines(skill, false, terminal);
    return lines.length > 0 ? [[paint.bold(shown(skill.path)), ...lines].join("\n")] : [];
  });
  return [columns([heading, ...rows]), ...notes];
}

/** A row a host for one skill, and a row a skill for more. Reasons and descriptions stand underneath. */
export function hostsText(skills: readonly SkillOutcomes[], hosts: readonly HostId[], terminal: Terminal): string {
  const [first] = skills;
  const blocks = first && skills.length === 1 ? oneSkill(first, terminal) : manySkills(skills, hosts, terminal);
  const footnote = terminal.say({
    en: "* documented: predicted from the host's docs. The others were measured.",
    zh: "* documented：依据宿主的文档推断；其余均为实测。",
  });
  return [...blocks, ...(hosts.some(isDocumented) ? [terminal.paint.dim(footnote)] : [])].join("\n\n");
}

/** `failed` counts the skills that a targeted host drops or cuts. */
export function hostsSummary(skills: readonly SkillOutcomes[], failed: number): Message {
  const elsewhere = skills.filter(({ outcomes }) => outcomes.some(isFailure)).length - failed;
  const aside =
    elsewhere > 0
      ? { en: `, ${elsewhere} only by a host that is not targeted`, zh: `，${elsewhere} 个只在非目标宿主中有问题` }
      : { en: "", zh: "" };
  return {
    en: `${plural(skills.length, "skill")}: ${failed} dropped or cut${aside.en}`,
    zh: `${skills.length} 个技能：${failed} 个被丢弃或截断${aside.zh}`,
  };
}

function outcomeJson({ host, verdict, fidelity }: Outcome, locale: Locale): object {
  const { basis } = HOSTS[host];
  if (!verdict.loads) return { loads: false, cause: verdict.cause, reason: translate(verdict.reason, locale), basis };
  return { ...verdict, ...(fidelity === "cut" && { cut: true }), basis };
}

export function hostsJson({ path, name, outcomes }: SkillOutcomes, locale: Locale): object {
  const hosts = Object.fromEntries(outcomes.map((outcome) => [outcome.host, outcomeJson(outcome, locale)]));
  return { path, name, hosts };
}
