import { joinMessages, type Message } from "../core/locale.ts";
import { isFolderKeeper, LEFT_OUT_REASONS, type LeftOut, type LeftOutReason } from "../skill/shipping.ts";

const MAX_SHOWN = 12;

const FOR_DEVELOPMENT: Message = { en: "for development", zh: "仅用于开发" };
const SHARED_WORDING: Partial<Record<LeftOutReason, Message>> = {
  source: FOR_DEVELOPMENT,
  project: FOR_DEVELOPMENT,
  test: FOR_DEVELOPMENT,
};

/** Nobody looks for a .gitkeep or an earlier build in a skill, so those are named only where there is nothing else. */
export function leftOutLine(leftOut: readonly LeftOut[]): Message {
  const notable = leftOut.filter(({ reason, path }) => reason !== "output" && !isFolderKeeper(path));
  const order = Object.keys(LEFT_OUT_REASONS);
  const named = (notable.length > 0 ? notable : leftOut).toSorted(
    (a, b) => order.indexOf(a.reason) - order.indexOf(b.reason),
  );
  const byWording = Map.groupBy(named, ({ reason }) => SHARED_WORDING[reason] ?? LEFT_OUT_REASONS[reason]);
  const groups = [...byWording].map(([why, entries]) => {
    // Every secret is named, since the author has to know what the skill will lack.
    const count = why === LEFT_OUT_REASONS.private ? entries.length : MAX_SHOWN;
    const more = entries.length > count ? [`+${entries.length - count}`] : [];
    const shown = joinMessages([...entries.slice(0, count).map(({ path }) => path), ...more]);
    return { en: `${shown.en} (${why.en})`, zh: `${shown.zh}（${why.zh}）` };
  });
  const { en, zh } = joinMessages(groups, { en: "; ", zh: "；" });
  return { en: `left out: ${en}`, zh: `未包含：${zh}` };
}
