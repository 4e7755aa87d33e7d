import { join } from "node:path";
import type { Written } from "../lib/build/output.ts";
import type { Diagnostic } from "../lib/core/diagnostic.ts";
import { isFile, realPathOf } from "../lib/core/disk.ts";
import { diskFile } from "../lib/core/folder.ts";
import type { Message } from "../lib/core/locale.ts";
import { findingsText } from "../lib/report/text.ts";
import { LEFT_OUT_REASONS, type LeftOut } from "../lib/skill/shipping.ts";
import type { Context } from "./command.ts";

const LEFT_OUT_SHOWN = 12;

/** Errors and warnings, on stderr, with code frames from the files in `folder`. */
export function reportFindings(
  { terminal, quiet, showPath }: Context,
  folder: string,
  all: readonly Diagnostic[],
): void {
  const diagnostics = all.filter(({ severity }) => severity === "error" || (severity === "warn" && !quiet));
  if (diagnostics.length === 0) return;
  const places = diagnostics.map(({ file }) => [file, join(realPathOf(folder), file)] as const);
  const files = new Map(places.filter(([, place]) => isFile(place)).map(([file, place]) => [file, diskFile(place)]));
  terminal.complain(findingsText({ path: showPath(folder), name: "", diagnostics, files }, terminal));
}

export function leftOutLine(leftOut: readonly LeftOut[]): Message {
  const groups = Object.entries(LEFT_OUT_REASONS).flatMap(([reason, why]) => {
    const paths = leftOut.filter((entry) => entry.reason === reason).map(({ path }) => path);
    const shown =
      paths.slice(0, LEFT_OUT_SHOWN).join(", ") +
      (paths.length > LEFT_OUT_SHOWN ? `, +${paths.length - LEFT_OUT_SHOWN}` : "");
    return paths.length > 0 ? [{ en: `${shown} (${why.en})`, zh: `${shown}（${why.zh}）` }] : [];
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
