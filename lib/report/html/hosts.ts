import type { Message } from "../../core/locale.ts";
import type { TestedSkill } from "../../eval/layers.ts";
import type { HostResult } from "../../hosts/compare.ts";
import { HOST_IDS, HOSTS } from "../../hosts/table.ts";
import { skillLabeller, type Tone } from "../check/table.ts";
import { HOST_STATUS_WORDS, hostStatus, type VerdictStatus } from "../host-status.ts";
import type { View } from "../reporter.ts";
import { badge, html, type Markup, section, table } from "./markup.ts";

const TONES: Readonly<Record<VerdictStatus, Tone>> = {
  unknown: "error",
  drops: "fail",
  cuts: "fail",
  skips: "warn",
  hides: "warn",
  alters: "warn",
  ok: "pass",
};

function statusBadge(status: VerdictStatus): Markup {
  // The signs ✓ and ? say all that these two words would.
  return badge(TONES[status], status !== "ok" && status !== "unknown" && HOST_STATUS_WORDS[status]);
}

/** The cause or the effect of any status but `ok`. */
function statusNote(result: HostResult): Message | undefined {
  const { verdict } = result;
  if (!verdict.loads) return verdict.reason;
  const text = verdict.description;
  const notes: Partial<Record<VerdictStatus, Message>> = {
    cuts: { en: `reads only "${text}"`, zh: `只读到“${text}”` },
    hides: { en: "does not offer it to the model", zh: "不会把它提供给模型" },
    alters: { en: `reads "${text}"`, zh: `读到“${text}”` },
  };
  return notes[hostStatus(result)];
}

function notesOf({ hosts }: TestedSkill, label: string): Markup[] {
  const noted = hosts.flatMap((result) => {
    const note = statusNote(result);
    return note ? [{ note, title: HOSTS[result.host].title }] : [];
  });
  return [...Map.groupBy(noted, ({ note }) => note.en).values()].map(
    (group) =>
      html`<li><strong>${label}</strong> · ${group.map(({ title }) => title).join(", ")}: ${group[0]?.note}</li>`,
  );
}

export function hostsSection(skills: readonly TestedSkill[], view: View): Markup {
  const head = HOST_IDS.map((id) => {
    const { title, basis, version } = HOSTS[id];
    return html`${title}${basis === "documented" && "*"}<small>${version}</small>`;
  });
  const labelOf = skillLabeller(skills, view);
  const rows = skills.map((skill) => [labelOf(skill), ...skill.hosts.map(hostStatus).map(statusBadge)]);
  const footnote = {
    en: "* Predicted from the host's docs. The others were measured.",
    zh: "* 依据宿主的文档推断；其余均为实测。",
  };
  return section("hosts", { en: "What each host makes of it", zh: "各宿主的加载结果" }, [
    table("hosts", [{ en: "Skill", zh: "技能" }, ...head], rows),
    html`<ul class="notes">${skills.map((skill) => notesOf(skill, labelOf(skill)))}<li>${footnote}</li></ul>`,
  ]);
}
