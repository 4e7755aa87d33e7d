import { join } from "node:path";
import type { Written } from "../lib/build/output.ts";
import type { Diagnostic } from "../lib/core/diagnostic.ts";
import { isFile, realPathOf } from "../lib/core/disk.ts";
import { diskFile } from "../lib/core/folder.ts";
import type { Message } from "../lib/core/locale.ts";
import { findingsText } from "../lib/report/text.ts";
import { LEFT_OUT_REASONS, type LeftOut, type LeftOutReason } from "../lib/skill/shipping.ts";
import type { Context } from "./command.ts";

const LEFT_OUT_SHOWN = 12;

/** Errors and warnings, on stderr. */
export function reportFindings(context: Context, folder: string, all: readonly Diagnostic[]): void {
  const shown = all.filter(({ severity }) => severity === "error" || (severity === "warn" && !context.quiet));
  if (shown.length > 0) context.terminal.complain(framedFindings(context, folder, shown));
}

/** With code frames from the files in `folder`. */
export function framedFindings(
  { terminal, showPath }: Context,
  folder: string,
  diagnostics: readonly Diagnostic[],
): string {
  const places = diagnostics.map(({ file }) => [file, join(realPathOf(folder), file)] as const);
  const files = new Map(places.filter(([, place]) => isFile(place)).map(([file, place]) => [file, diskFile(place)]));
  return findingsText({ path: showPath(folder), name: "", diagnostics, files }, terminal);
}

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

export function reportSaved({ terminal }: Context, saved: Written["saved"]): void {
  for (const path of saved) {
    terminal.warn({
      en: `Files that skillz did not write were in the way. A copy is kept in ${path}`,
      zh: `输出位置有不是 skillz 写入的文件，副本已保存到 ${path}`,
    });
  }
}

export function sizeText(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
