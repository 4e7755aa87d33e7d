import type { Message } from "../../core/locale.ts";
import { labeller, type SkillCheck } from "../../eval/check/result.ts";
import type { Outcome } from "../../hosts/compare.ts";
import { HOST_IDS, HOSTS } from "../../hosts/table.ts";
import { badge, html, type Markup, section, type Tone, table } from "./markup.ts";

function standingOf({ verdict, fidelity }: Outcome): { tone: Tone; word?: Message; note?: Message } {
  if (!verdict.loads) {
    const unknown = verdict.cause === "limit" || verdict.cause === "unreadable";
    return unknown
      ? { tone: "error", note: verdict.reason }
      : { tone: "fail", word: { en: "drops", zh: "丢弃" }, note: verdict.reason };
  }
  const text = verdict.description;
  if (fidelity === "cut")
    return {
      tone: "fail",
      word: { en: "cuts", zh: "截断" },
      note: { en: `reads only "${text}"`, zh: `只读到“${text}”` },
    };
  if (verdict.hidden)
    return {
      tone: "warn",
      word: { en: "hides", zh: "隐藏" },
      note: { en: "does not offer it to the model", zh: "不会把它提供给模型" },
    };
  if (fidelity === "altered")
    return { tone: "warn", word: { en: "alters", zh: "改写" }, note: { en: `reads "${text}"`, zh: `读到“${text}”` } };
  return { tone: "pass" };
}

function notesOf({ hosts }: SkillCheck, label: string): Markup[] {
  const noted = hosts.flatMap((outcome) => {
    const { note } = standingOf(outcome);
    return note ? [{ note, title: HOSTS[outcome.host].title }] : [];
  });
  return [...Map.groupBy(noted, ({ note }) => note.en).values()].map(
    (group) =>
      html`<li><strong>${label}</strong> · ${group.map(({ title }) => title).join(", ")}: ${group[0]?.note}</li>`,
  );
}

export function hostsSection(skills: readonly SkillCheck[]): Markup {
  const head = HOST_IDS.map((id) => {
    const { title, basis, version } = HOSTS[id];
    return html`${title}${basis === "documented" && "*"}<small>${version}</small>`;
  });
  const labelOf = labeller(skills);
  const rows = skills.map((skill) => [
    labelOf(skill),
    ...skill.hosts.map(standingOf).map(({ tone, word }) => badge(tone, word)),
  ]);
  const footnote = {
    en: "* Predicted from the host's docs. The others were measured.",
    zh: "* 依据宿主的文档推断；其余均为实测。",
  };
  return section("hosts", { en: "What each host makes of it", zh: "各宿主的加载结果" }, [
    table("hosts", [{ en: "Skill", zh: "技能" }, ...head], rows),
    html`<ul class="notes">${skills.map((skill) => notesOf(skill, labelOf(skill)))}<li>${footnote}</li></ul>`,
  ]);
}
