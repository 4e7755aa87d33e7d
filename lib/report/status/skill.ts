// `skillz status NAME`: all on one skill.
import { oneLine } from "../../core/escape.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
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

/** The copies with their origins, what is amiss with them, and then the hosts. Hosts with one answer share it. */
export function skillText(skill: SkillStatus, view: View): string {
  const { paint, homePath } = view;
  const say = (message: Message | undefined): string => (message ? oneLine(view.say(message)) : "");
  const place = (path: string): string => oneLine(homePath(path));
  const withRemedy = (word: string, text: string, remedy: Message | undefined): string[][] => [
    [word, text],
    ...(remedy ? [["", paint.dim(`→ ${say(remedy)}`)]] : []),
  ];
  const amiss = [
    ...skill.drifts.map(
      (drift) =>
        [
          DRIFT_WORDS[drift.kind],
          joinByReason([[homePath(drift.path), driftReason(drift)]]),
          driftRemedy(drift),
        ] as const,
    ),
    ...(skill.versions.length > 0 ? [[DIFFERS, versionsNote(skill, view), undefined] as const] : []),
    ...skill.misplaced.map(
      (each) => [MISPLACED, joinMessages([homePath(each.path)]), misplacedRemedy(each, view)] as const,
    ),
  ];
  const advised = new Set(amiss.map(([, , remedy]) => remedy?.en));
  const answers = skill.answers.map((answer) => ({ answer, ...explainAnswer(answer, skill, view) }));
  const shared = Map.groupBy(answers, ({ answer, reason, remedy }) =>
    JSON.stringify([answer.status, "copy" in answer && answer.copy.path, reason, remedy]),
  );
  const hostRows = [...shared.values()].flatMap((same) => {
    const { answer, reason, remedy } = same[0] as (typeof answers)[number];
    const word = paint[answer.status === "ok" ? "green" : "yellow"](say(ANSWER_WORDS[answer.status]));
    const hosts = paint.bold(same.map((each) => each.answer.host).join(", "));
    const about = "copy" in answer ? `  ${place(answer.copy.path)}${reason ? `: ${say(reason)}` : ""}` : "";
    return withRemedy(word, hosts + about, advised.has(remedy?.en) ? undefined : remedy);
  });
  const rows = [
    ...amiss.flatMap(([word, text, remedy]) => withRemedy(paint.yellow(say(word)), say(text), remedy)),
    ...hostRows,
  ];
  const copies = skill.copies.map((copy) => [place(copy.skill.path), paint.dim(say(originNote(copy)))]);
  return [
    paint.bold(oneLine(skill.name)),
    ...(copies.length > 0 ? [columns(copies, "  "), ""] : []),
    columns(rows, "  "),
  ].join("\n");
}
