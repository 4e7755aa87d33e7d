import { statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile, realPath } from "../core/disk.ts";
import { chunksOf, fileOf, filesOf, type SkillFile } from "../core/files.ts";
import { diskFile, type FolderEntry, readFolder, type UnusableEntry } from "../core/folder.ts";
import type { Message } from "../core/locale.ts";
import { compareText, isWithin, nameOf, parentsOf, pathProblem, relativePosix } from "../core/paths.ts";
import { isWrittenByReports } from "../core/report-files.ts";
import { isReceiptName, receiptPath } from "../place/receipt.ts";
import { isPrivateName, isSecretPath } from "../skill/credential-files.ts";
import { fileNameProblems, nonUtf8NameProblem } from "../skill/file-names.ts";
import { ENTRY_FILE, isEntryName } from "../skill/manifest.ts";
import type { Travel } from "../skill/outside.ts";
import { findPrivateKeyLine } from "../skill/private-keys.ts";
import {
  BUNDLE_SOURCE,
  contentsReason,
  developmentReason,
  isFolderKeeper,
  isUntouchedPlaceholder,
  type LeftOut,
  type LeftOutReason,
  neededKeepers,
  neverContent,
} from "../skill/shipping.ts";
import { type Skill, skillOf, unreadableSkill } from "../skill/skill.ts";
import type { AuthorChoice } from "./author-choice.ts";
import { type LinkBoundary, linkBoundaries } from "./link-boundary.ts";
import { outsideOnDisk } from "./read-outside.ts";
import { isStoreFile } from "./store-file.ts";
import { travelFinder } from "./travel.ts";

export interface ReadOptions {
  readonly workspace?: string | undefined;
  /** Without it and a workspace, no link may leave the skill. */
  readonly findTravel?: (() => Travel) | undefined;
  /** What the author says of a path, which outranks the defaults. */
  readonly override?: ((path: string) => AuthorChoice | undefined) | undefined;
  /** Also takes tests, sources, project files and build output. */
  readonly resources?: boolean | undefined;
  readonly followLinks?: boolean | undefined;
  readonly only?: readonly string[] | undefined;
}

/** The part of `openTarget` that reads a folder. Never throws. */
export function readSkillFolder(folder: string, options: ReadOptions = {}): Skill {
  try {
    return read(folder, options);
  } catch (error) {
    return unreadableSkill(basename(folder), error);
  }
}

function read(folder: string, options: ReadOptions): Skill {
  const { workspace, findTravel, override, resources, only } = options;
  const boundaryOf = linkBoundaries(folder, workspace, findTravel);
  const emptyFolders: string[] = [];
  const hasBundle = isFile(join(folder, BUNDLE_SOURCE));
  const reasonFor = makeLeftOutFilter(folder, hasBundle, boundaryOf, options);
  const leftOut = new Map<string, LeftOutReason>();
  const keepers = new Map<string, SkillFile>();

  const listing = readFolder(folder, {
    boundaryOf: (path) => boundaryOf(path).root,
    anySize: only !== undefined,
    skip(path, entry) {
      if (only && !only.some((wanted) => pathsOverlap(path, wanted))) return true;
      if (options.followLinks === false && entry.target !== undefined && !isEntryName(path)) return true;
      // One name that cannot be handed out must not hide the other resources.
      if (resources && pathProblem(path)) return true;
      const reason = reasonFor(path, entry);
      if (!reason && entry.isFolder && entry.target === undefined && entry.listNames().length === 0)
        emptyFolders.push(path);
      if (!reason) return false;
      leftOut.set(entry.isFolder ? `${path}/` : path, reason);
      const isKeeper = reason === "litter" && !resources && isFolderKeeper(path);
      const keeper = isKeeper ? entry.openFile() : undefined;
      // A .gitkeep that is a link ships empty, because its target could be any file, even a secret.
      if (keeper) keepers.set(path, entry.target === undefined ? keeper : fileOf(""));
      return true;
    },
  });

  const files = new Map(listing.files);
  for (const [path, file] of files) {
    const choice = override?.(path);
    if (choice === "include") files.set(path, markIncluded(folder, path, file));
    else if (choice === undefined && !resources && isUntouchedPlaceholder(path, file)) {
      files.delete(path);
      leftOut.set(path, "litter");
    }
  }
  const additions: [string, SkillFile][] = [];
  for (const path of neededKeepers([...keepers.keys()], files.keys())) {
    additions.push([path, keepers.get(path) as SkillFile]);
    leftOut.delete(path);
  }

  const problems = resources ? [] : fileNameProblems([...files.keys()]);
  for (const entry of listing.unusable) {
    if (entry.kind === "link-loop") leftOut.set(entry.path, "loop");
    else if (entry.kind === "special-file") leftOut.set(entry.path, "litter");
    else if (entry.kind === "non-utf8-name") {
      leftOut.set(entry.path, "name");
      problems.push(nonUtf8NameProblem(entry.path));
    } else problems.push(linkProblem(entry, boundaryOf(entry.path).name));
    // Most hosts follow a linked SKILL.md, so it is judged. Its problem keeps it from being shipped or stored.
    if (entry.kind === "outside-link" && entry.file && isEntryName(entry.path))
      additions.push([entry.path, entry.file]);
  }

  return skillOf(additions.length > 0 ? filesOf([...files, ...additions]) : files, {
    folderName: basename(folder),
    leftOut: Array.from(leftOut, ([path, reason]): LeftOut => ({ path, reason })).sort((a, b) =>
      compareText(a.path, b.path),
    ),
    problems,
    hasBundle,
    bundleSource: hasBundle ? diskFile(join(folder, BUNDLE_SOURCE)) : undefined,
    linkTargets: listing.linkTargets,
    emptyFolders,
    outside: outsideOnDisk(folder, findTravel ?? (() => travelFinder()(realPath(folder)))),
  });
}

/** Whether `path` is `wanted`, a folder above it, or something in it. */
function pathsOverlap(path: string, wanted: string): boolean {
  return `${wanted}/`.startsWith(`${path}/`) || path.startsWith(`${wanted}/`);
}

type LeftOutFilter = (path: string, entry: FolderEntry) => LeftOutReason | undefined;

/** Gives the function that says why an entry is left out. It has to be asked about a folder before its contents. */
function makeLeftOutFilter(
  folder: string,
  hasBundle: boolean,
  boundaryOf: (path: string) => LinkBoundary,
  { override, resources }: ReadOptions,
): LeftOutFilter {
  /** Folders that are entered only for a path that the author named. All else in them keeps their reason. */
  const entered = new Map<string, LeftOutReason>();
  let realFolder: string | undefined;

  /** A harmless name does not make a link to .env harmless. */
  function linkReason(path: string, entry: FolderEntry): LeftOutReason | undefined {
    const { target, isFolder } = entry;
    if (target === undefined) return undefined;
    realFolder ??= realPath(folder);
    const boundary = boundaryOf(path);
    // A link that leaves is an error, which must not be hidden by leaving it out.
    if (!isWithin(boundary.root, target)) return undefined;
    const route = relativePosix(realFolder, target);
    const parts = route.split("/");
    if (parts.includes(".git") || parts.some(isPrivateName) || boundary.isPrivate?.(target)) return "private";
    if (!isFolder && isSecretPath(route, () => entry.openFile())) return "private";
    return !isEntryName(path) && parts[0] !== ".." && override?.(route) === "exclude" ? "excluded" : undefined;
  }

  function storeReason(path: string, entry: FolderEntry): LeftOutReason | undefined {
    const file = entry.openFile();
    return file && isStoreFile(entry.target ?? folder + sep + path, file.size) ? "store" : undefined;
  }

  function defaultReason(path: string, entry: FolderEntry, isMatched: boolean): LeftOutReason | undefined {
    const byName = neverContent(nameOf(path));
    if (byName) return byName;
    // Judged before a look inside, so that a folder of tests is not even listed.
    const forDevelopment = resources || isMatched ? undefined : developmentReason(path, entry.isFolder, hasBundle);
    const reason = forDevelopment ?? linkReason(path, entry) ?? contentsReason(path, entry) ?? storeReason(path, entry);
    if (reason || resources || isMatched) return reason;
    return isOutput(folder, path, entry) ? "output" : undefined;
  }

  return (path, entry) => {
    if (isEntryName(path)) return linkReason(path, entry);
    const choice = override?.(path);
    if (choice === "exclude") return "excluded";
    if (choice === "include") return storeReason(path, entry);
    const inherited = entered.size > 0 ? entered.get(parentsOf(path)[0] ?? "") : undefined;
    // A pattern may take a test out of a folder that is left out, but no secret or installed package.
    const isMatched = choice === "matched" && inherited !== "private" && inherited !== "tooling";
    const reason = (isMatched ? undefined : inherited) ?? defaultReason(path, entry, isMatched);
    if (!reason || choice !== "enter" || !entry.isFolder) return reason;
    entered.set(path, reason);
    return undefined;
  };
}

/** Modes are otherwise the same for all, so that a build does not depend on the author's umask. */
function markIncluded(folder: string, path: string, file: SkillFile): SkillFile {
  const isOwnerOnly = (statSync(join(folder, path)).mode & 0o077) === 0;
  const ownerOnly = isOwnerOnly && (isSecretPath(path, () => file) || findPrivateKeyLine(file) !== undefined);
  return { ...file, includedByName: true, ownerOnly };
}

/** A plain skill may keep content of its own in dist/, so only what a build put there is left out. */
function isOutput(folder: string, path: string, entry: FolderEntry): boolean {
  if (isReceiptName(nameOf(path))) return true;
  if (!entry.isFolder && isWrittenByReports(nameOf(path), () => readStart(entry.openFile()))) return true;
  if (!entry.isFolder && !path.endsWith(".zip")) return false;
  const built = entry.isFolder ? path : path.slice(0, -".zip".length);
  if (entry.hasSibling(basename(receiptPath(nameOf(built))))) return true;
  return path === `dist/${nameOf(path)}` && isFile(join(folder, built, ENTRY_FILE));
}

function readStart(file: SkillFile | undefined): string {
  const [first = new Uint8Array()] = file ? chunksOf(file) : [];
  return new TextDecoder().decode(first.subarray(0, 4096));
}

function linkProblem({ kind, path }: UnusableEntry, place: Message): Diagnostic {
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
