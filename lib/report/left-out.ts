import type { Message } from "../core/locale.ts";
import { LEFT_OUT_REASONS, type LeftOut, type LeftOutReason } from "../skill/shipping.ts";

const LEFT_OUT_SHOWN = 12;

const FOR_DEVELOPMENT: Message = { en: "for development", zh: "仅用于开发" };
const SHARED_WORDING: Partial<Record<LeftOutReason, Message>> = {
  source: FOR_DEVELOPMENT,
  project: FOR_DEVELOPMENT,
  test: FOR_DEVELOPMENT,
};

const KEEPS_FOLDER = /(?:^|\/)\.(?:git)?keep$/;

/** Nobody looks for a .gitkeep or an earlier build in a skill, so those are named only where there is nothing else. */
export function leftOutLine(leftOut: readonly LeftOut[]): Message {
  const notable = leftOut.filter(({ reason, path }) => reason !== "output" && !KEEPS_FOLDER.test(path));
  const order = Object.keys(LEFT_OUT_REASONS);
  const named = (notable.length > 0 ? notable : leftOut).toSorted(
    (a, b) => order.indexOf(a.reason) - order.indexOf(b.reason),
  );
  const byWording = Map.groupBy(named, ({ reason }) => SHARED_WORDING[reason] ?? LEFT_OUT_REASONS[reason]);
  const groups = [...byWording].map(([why, entries]) => {
    const more = entries.length > LEFT_OUT_SHOWN ? [`+${entries.length - LEFT_OUT_SHOWN}`] : [];
    const shown = [...entries.slice(0, LEFT_OUT_SHOWN).map(({ path }) => path), ...more];
    return { en: `${shown.join(", ")} (${why.en})`, zh: `${shown.join("、")}（${why.zh}）` };
  });
  return {
    en: `left out: ${groups.map(({ en }) => en).join("; ")}`,
    zh: `未包含：${groups.map(({ zh }) => zh).join("；")}`,
  };
}
