// `skillz status` with no name: a few lines on all skills.
import { oneLine } from "../../core/escape.ts";
import { joinMessages, type Message, plural } from "../../core/locale.ts";
import type { SkillStatus } from "../../install/status.ts";
import { columns } from "../columns.ts";
import { firstNames } from "../installed.ts";
import { type Line, line, type View } from "../reporter.ts";
import { ANSWER_WORDS } from "./answers.ts";
import { commandLine, DRIFT_WORDS, driftReason } from "./drift.ts";
import { DIFFERS, INSTALLERS, installerOf, joinByReason, MISPLACED, versionsNote } from "./wording.ts";

/** Of one kind in the summary. The rest are only named. */
const MAX_ROWS = 5;

/** One thing that is amiss with one skill. */
interface Remark {
  readonly word: Message;
  readonly name: string;
  readonly detail: Message | string;
}

function* remarksOn(skill: SkillStatus, view: View): Generator<Remark> {
  const { name, drifts, versions, misplaced, answers } = skill;
  for (const [kind, same] of Map.groupBy(drifts, (drift) => drift.kind)) {
    const detail = joinByReason(same.map((drift) => [view.homePath(drift.path), driftReason(drift)]));
    yield { word: DRIFT_WORDS[kind], name, detail };
  }
  if (versions.length > 0) yield { word: DIFFERS, name, detail: versionsNote(skill, view) };
  for (const { path } of misplaced) yield { word: MISPLACED, name, detail: view.homePath(path) };
  // A host that has another copy to use loses nothing.
  const served = new Set(answers.flatMap(({ host, status }) => (status === "dropped" ? [] : host)));
  const drops = answers.flatMap((answer) =>
    answer.status === "dropped" && !served.has(answer.host) ? [[answer.host, answer.reason] as const] : [],
  );
  if (drops.length > 0) yield { word: ANSWER_WORDS.dropped, name, detail: joinByReason(drops) };
}

const ORDER = [...Object.values(DRIFT_WORDS), DIFFERS, MISPLACED, ANSWER_WORDS.dropped];

export function* summaryLines(skills: readonly SkillStatus[], view: View): Generator<Line> {
  const cell = (text: Message | string): string => oneLine(view.say(joinMessages([text])));
  const remarks = Map.groupBy(
    skills.flatMap((skill) => [...remarksOn(skill, view)]),
    ({ word }) => word,
  );
  const rows = ORDER.flatMap((word): (Message | string)[][] => {
    const same = remarks.get(word) ?? [];
    const rest = same.slice(MAX_ROWS).map(({ name }) => name);
    const shown = same.slice(0, MAX_ROWS).map(({ name, detail }) => [word, name, detail]);
    return rest.length > 0 ? [...shown, [word, "…", firstNames(rest, MAX_ROWS)]] : shown;
  });
  const cuts = skills.flatMap(({ name, answers }) =>
    answers.flatMap(({ host, status }) => (status === "cut" ? { host, name } : [])),
  );
  for (const [host, same] of Map.groupBy(cuts, (cut) => cut.host)) {
    const { en, zh } = firstNames(
      same.map(({ name }) => name),
      3,
    );
    rows.push([
      ANSWER_WORDS.cut,
      host,
      { en: `its catalog has no room for all of ${en}`, zh: `它的目录无法完整容纳 ${zh}` },
    ]);
  }
  const painted = rows.map((row) =>
    row.map((text, index) => (index === 0 ? view.paint.yellow(cell(text)) : cell(text))),
  );
  if (rows.length > 0) yield line.result(columns(painted));
  if (view.quiet) return;
  yield line.result(countLine(skills));
  const restores = skills.flatMap(({ drifts }) =>
    drifts.filter(({ against, has, kind }) => against === "lock" && (has || kind === "missing")),
  );
  for (const command of new Set(restores.flatMap(({ command }) => (command ? commandLine(command) : [])))) {
    yield line.result({ en: `→ To match the lock: ${command}`, zh: `→ 如需与锁文件保持一致：${command}` });
  }
  if (rows.length > 0)
    yield line.result({
      en: "→ For each host's view and the remedy: skillz status <name>",
      zh: "→ 查看各宿主的情况和解决办法：skillz status <name>",
    });
}

function countLine(skills: readonly SkillStatus[]): Message {
  const installed = skills.filter(({ copies }) => copies.length > 0);
  if (installed.length === 0) return { en: "No skill is installed.", zh: "尚未安装任何技能。" };
  const counts = Object.entries(INSTALLERS).flatMap(([installer, { en, zh }]) => {
    const count = installed.filter(({ copies }) => copies.some((copy) => installerOf(copy) === installer)).length;
    return count > 0 ? { en: `${count} ${en}`, zh: `${count} 个${zh}` } : [];
  });
  const { en, zh } = joinMessages(counts);
  const verdict = skills.some(({ drifts }) => drifts.length > 0)
    ? { en: "", zh: "" }
    : { en: " Nothing is edited, missing or stale.", zh: "没有被改动、缺失或过时的技能。" };
  return {
    en: `${plural(installed.length, "skill")} installed${en && `: ${en}`}.${verdict.en}`,
    zh: `已安装 ${installed.length} 个技能${zh && `：${zh}`}。${verdict.zh}`,
  };
}
