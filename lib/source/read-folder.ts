import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ancestorsOf, isFile, realPath } from "../core/disk.ts";
import { filesOf } from "../core/files.ts";
import { diskFile, readFolder, type UnusableEntry } from "../core/folder.ts";
import { compareText, relativePosix } from "../core/paths.ts";
import { isReceiptName, receiptPath } from "../place/receipt.ts";
import { ENTRY_FILE, isEntryName } from "../skill/manifest.ts";
import {
  BUNDLE_SOURCE,
  isUntouchedPlaceholder,
  type LeftOut,
  type LeftOutReason,
  leftOutReason,
  neverContent,
} from "../skill/shipping.ts";
import { type Skill, skillOf, unreadableSkill } from "../skill/skill.ts";

export interface ReadOptions {
  /** Links may lead anywhere below this folder: the workspace, where there is one. */
  readonly boundary?: string | undefined;
  /** The author's own word on a path, which outranks the defaults. */
  readonly override?: ((path: string) => "include" | "exclude" | undefined) | undefined;
}

/** Reads a skill's folder as it would ship. Never throws. */
export function readSkillFolder(folder: string, options: ReadOptions = {}): Skill {
  try {
    return read(folder, options);
  } catch (error) {
    return unreadableSkill(basename(folder), error);
  }
}

function read(folder: string, { boundary, override }: ReadOptions): Skill {
  const hasBundle = isFile(join(folder, BUNDLE_SOURCE));
  const leftOut: LeftOut[] = [];

  function reasonFor(path: string, isFolder: boolean, target: string | undefined): LeftOutReason | undefined {
    const said = isEntryName(path) ? "include" : override?.(path);
    if (said) return said === "exclude" ? "excluded" : undefined;
    const reason = leftOutReason(path, isFolder, hasBundle);
    if (reason) return reason;
    // A harmless name does not make a link to .env harmless.
    if (target && isPrivate(relativePosix(realPath(boundary ?? folder), target))) return "private";
    return isOutput(folder, path, isFolder) ? "output" : undefined;
  }

  const listing = readFolder(folder, {
    boundary,
    skip(path, { isFolder, target }) {
      const reason = reasonFor(path, isFolder, target);
      if (reason) leftOut.push({ path: isFolder ? `${path}/` : path, reason });
      return reason !== undefined;
    },
  });

  const files = new Map(listing.files);
  for (const [path, file] of files) {
    if (!isUntouchedPlaceholder(path, file) || override?.(path) === "include") continue;
    files.delete(path);
    leftOut.push({ path, reason: "litter" });
  }
  const problems: Diagnostic[] = [];
  for (const oddity of listing.unusable) {
    if (oddity.kind === "link-loop") leftOut.push({ path: oddity.path, reason: "loop" });
    else if (oddity.kind === "special-file") leftOut.push({ path: oddity.path, reason: "litter" });
    else problems.push(linkProblem(oddity, boundary !== undefined));
    // Most hosts follow a linked entry file, so it is judged, although it cannot ship.
    if (oddity.kind === "outside-link" && oddity.file && isEntryName(oddity.path)) files.set(oddity.path, oddity.file);
  }
  leftOut.sort((a, b) => compareText(a.path, b.path));
  const origin = { folderName: basename(folder), hasBundle, leftOut, problems, linkTargets: listing.linkTargets };
  const bundleSource = hasBundle ? diskFile(join(folder, BUNDLE_SOURCE)) : undefined;
  const projectHas = (path: string): boolean =>
    [...ancestorsOf(dirname(folder))].some((above) => existsSync(join(above, path)));
  return skillOf(files.size > listing.files.size ? filesOf(files) : files, { ...origin, bundleSource, projectHas });
}

function isPrivate(route: string): boolean {
  const parts = route.split("/");
  return parts[0] !== ".." && (parts.includes(".git") || neverContent(parts.at(-1) ?? "") === "private");
}

/** A plain skill may keep content of its own in dist/, so only what a build put there is left out. */
function isOutput(folder: string, path: string, isFolder: boolean): boolean {
  if (isReceiptName(basename(path))) return true;
  if (!isFolder && !path.endsWith(".zip")) return false;
  const built = join(folder, isFolder ? path : path.slice(0, -".zip".length));
  return existsSync(receiptPath(built)) || (dirname(path) === "dist" && existsSync(join(built, ENTRY_FILE)));
}

function linkProblem({ kind, path }: UnusableEntry, inWorkspace: boolean): Diagnostic {
  const place = inWorkspace ? { en: "workspace", zh: "工作区" } : { en: "skill", zh: "技能" };
  const outside = kind === "outside-link";
  return {
    rule: outside ? "symlink-outside" : "symlink-broken",
    severity: "error",
    file: path,
    message: outside
      ? { en: `${path} is a link that leaves the ${place.en}.`, zh: `${path} 是指向${place.zh}之外的链接。` }
      : { en: `${path} is a link that leads nowhere.`, zh: `${path} 是一个失效的链接。` },
    hint: { en: "Put the real file in its place, or remove the link.", zh: "请用实际文件替换该链接，或将它删除。" },
  };
}
