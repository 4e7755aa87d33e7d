// `skillz status NAME`: all on one skill.
import { oneLine } from "../../core/escape.ts";
import { joinMessages, type Message, verbatim } from "../../core/locale.ts";
import type { Drift } from "../../install/drift.ts";
import type { SkillCopy, SkillStatus } from "../../install/status.ts";
import { shortVersion } from "../../place/pin.ts";
import { publicUrl } from "../../remote/address.ts";
import { columns } from "../columns.ts";
import { misplacedRemedy, recordNote } from "../installed.ts";
import type { View } from "../reporter.ts";
import { ANSWER_WORDS, explainAnswer } from "./answers.ts";
import { DRIFT_WORDS, driftReason, driftRemedy } from "./drift.ts";
import { DIFFERS, INSTALLERS, joinByReason, MISPLACED, versionsNote } from "./wording.ts";

function originNote({ receipt, record }: SkillCopy): Message | undefined {
  if (!receipt) return record && recordNote(record);
  const { pin, origin } = receipt;
  const source = pin ? `${publicUrl(pin.source)} ${shortVersion(pin)}` : origin;
  return source ? { en: `from ${source}, by skillz`, zh: `来自 ${source}，由 skillz 安装` } : INSTALLERS.skillz;
}

interface Row {
  readonly word: Message;
  readonly hosts?: string;
  readonly detail: Message | undefined;
  readonly remedy?: Message | undefined;
}

function* recordRows(skill: SkillStatus, view: View): Generator<Row> {
  for (const same of Map.groupBy(skill.drifts, (drift) => drift.kind + driftRemedy(drift).en).values()) {
    const [first] = same as [Drift];
    const detail = joinByReason(same.map((drift) => [view.homePath(drift.path), driftReason(drift)]));
    yield { word: DRIFT_WORDS[first.kind], detail, remedy: driftRemedy(first) };
  }
  if (skill.versions.length > 0) yield { word: DIFFERS, detail: versionsNote(skill, view) };
  for (const each of skill.misplaced) {
    yield { word: MISPLACED, detail: verbatim(view.homePath(each.path)), remedy: misplacedRemedy(each, view) };
  }
}

/** Hosts with the same answer share a row. Those that use the skill come last. */
function hostRows(skill: SkillStatus, view: View): Row[] {
  const rows = skill.answers.map((answer): Row => {
    const { reason, remedy } = explainAnswer(answer, skill, view);
    const path = "copy" in answer ? answer.copy.path : undefined;
    const isOnlyCopy = skill.copies.length === 1 && skill.copies[0]?.skill.path === path;
    const parts = [path && !isOnlyCopy ? view.homePath(path) : undefined, reason].filter((part) => part !== undefined);
    return {
      word: ANSWER_WORDS[answer.status],
      hosts: answer.host,
      detail: joinMessages(parts, { en: ": ", zh: "：" }),
      remedy,
    };
  });
  const shared = Map.groupBy(rows, ({ hosts: _, ...rest }) => JSON.stringify(rest));
  return [...shared.values()]
    .map((same) => ({ ...(same[0] as Row), hosts: same.map(({ hosts }) => hosts).join(", ") }))
    .sort((a, b) => Number(a.word === ANSWER_WORDS.ok) - Number(b.word === ANSWER_WORDS.ok));
}

/** The copies with their origins, what is amiss with them, and then the hosts. */
export function skillText(skill: SkillStatus, view: View): string {
  const { paint } = view;
  const say = (message: Message | undefined): string => (message ? oneLine(view.say(message)) : "");
  const advised = new Set<string | undefined>([undefined]);
  const rows = [...recordRows(skill, view), ...hostRows(skill, view)].flatMap(({ word, hosts, detail, remedy }) => {
    const text = [hosts && paint.bold(hosts), say(detail)].filter(Boolean).join("  ");
    const row = [paint[word === ANSWER_WORDS.ok ? "green" : "yellow"](say(word)), text];
    if (advised.has(remedy?.en)) return [row];
    advised.add(remedy?.en);
    return [row, ["", paint.dim(`→ ${say(remedy)}`)]];
  });
  const copies = skill.copies.map((copy) => [
    oneLine(view.homePath(copy.skill.path)),
    paint.dim(say(originNote(copy))),
  ]);
  return [
    paint.bold(oneLine(skill.name)),
    ...(copies.length > 0 ? [columns(copies, "  "), ""] : []),
    columns(rows, "  "),
  ].join("\n");
}
