// The files that a skill's Markdown names: in links, in code and in commands.
import { dirname, join } from "node:path";
import type { Range } from "../core/diagnostic.ts";
import { isFile } from "../core/disk.ts";
import { remembered } from "../core/remembered.ts";
import { decodeAddress, FROM_SKILL_FOLDER } from "../lint/content/links.ts";
import { scanMarkdown } from "../skill/markdown.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../skill/shipping.ts";

export interface FileLink {
  readonly range: Range;
  /** Absolute. */
  readonly target: string;
}

/** A run of what a path is made of. The disk then says whether it is one. */
const WORD = /[\p{L}\p{N}_./${}<>-]+/gu;
const MAX_LINKS = 2000;

function leadsToFile(path: string): boolean {
  try {
    return isFile(path);
  } catch {
    // A word that can be no path, or one in a folder that may not be entered, is just no link.
    return false;
  }
}

/** A path may start from the file that names it, or from the skill's folder, as agents read it both ways. */
export function findFileLinks(text: string, path: string, skillFolder: string): FileLink[] {
  const resolve = remembered((written) => {
    const bare = written.replace(FROM_SKILL_FOLDER, "");
    // The built script is not among the sources.
    const places = [
      join(dirname(path), bare),
      join(skillFolder, bare),
      ...(bare.endsWith(BUNDLE_FILE) ? [join(skillFolder, BUNDLE_SOURCE)] : []),
    ];
    return bare.startsWith("/") ? undefined : places.find(leadsToFile);
  });
  const links = new Map<number, FileLink>();
  const add = (start: number, end: number, written: string): void => {
    const target = links.size < MAX_LINKS && !links.has(start) ? resolve(written) : undefined;
    if (target !== undefined) links.set(start, { range: [start, end], target });
  };
  for (const {
    destination: [start, end],
  } of scanMarkdown(text).links) {
    add(start, end, decodeAddress(text.slice(start, end).replace(/[?#].*/s, "")));
  }
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const written = word.length < 1024 ? word.replace(/\.+$/, "") : "";
    if (/\.\w+$/.test(written)) add(index, index + written.length, written);
  }
  return [...links.values()].sort((a, b) => a.range[0] - b.range[0]);
}
