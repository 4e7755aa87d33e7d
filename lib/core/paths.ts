import { isAbsolute, join, relative, sep } from "node:path";
import type { Message } from "./locale.ts";

/** The one validator of paths inside a skill. Says why `path` is not a plain relative POSIX path, if it is not. */
export function pathProblem(path: string): Message | undefined {
  // Nearly every path is like this, and one test is quicker than all below.
  if (/^[\w-][\w.-]*(?:\/[\w-][\w.-]*)*$/.test(path)) return undefined;
  if (path === "") return { en: "it is empty", zh: "路径为空" };
  if (/^(\/|[a-z]:)/i.test(path)) return { en: "it is absolute", zh: "它是绝对路径" };
  if (path.includes("\\")) return { en: "it holds a backslash", zh: "它含有反斜杠" };
  if (/[\p{Cc}\p{Cs}]/u.test(path)) return { en: "it holds a control character", zh: "它含有控制字符" };
  if (/(^|\/)\.\.(\/|$)/.test(path)) return { en: 'it goes up with ".."', zh: "它用“..”指向上级目录" };
  if (/(^|\/)\.?(\/|$)/.test(path)) return { en: 'it has an empty or "." part', zh: "它含有空的或“.”的路径段" };
  return undefined;
}

/** Orders by code unit, so that output is the same under every system locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Equal for two paths that are one on a disk that ignores letter case, or how an accent is encoded. */
export const foldPath = (path: string): string => (/[^ -~]/.test(path) ? path.normalize() : path).toLowerCase();

/** `a/b/c` gives `c`. */
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** `a/b/c` gives `a/b`, then `a`. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) parents.push(path.slice(0, end));
  return parents;
}

/**
 * The folders above `path` that are not yet `known`, outermost first. It stops at the first known one, so collecting
 * the folders of many deep paths takes time by the number of folders, and not by paths times depth.
 */
export function newParentsOf(path: string, known: { has(folder: string): boolean }): string[] {
  const parents: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
    const parent = path.slice(0, end);
    if (known.has(parent)) break;
    parents.push(parent);
  }
  return parents.reverse();
}

/** Every folder that holds one of `paths`, at any depth. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) for (const folder of newParentsOf(path, folders)) folders.add(folder);
  return folders;
}

/** Whether the system path `path` is `folder` or lies below it. Links are not resolved. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A system path as reports show it: relative to `from`, with forward slashes. */
export function relativePosix(from: string, path: string): string {
  return relative(from, path).split(sep).join("/") || ".";
}

/** For a path that no shell has expanded: one in quotes, in a configuration or on Windows. */
export function expandHome(path: string, home: string): string {
  return /^~(?:$|[/\\])/.test(path) ? join(home, path.slice(1)) : path;
}
