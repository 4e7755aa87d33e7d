// Which of the skills below a folder are targets, and why the others are not.
import { basename, dirname } from "node:path";
import { LIMITS } from "../core/limits.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { isFixture, isOnlyContent } from "./folder-kinds.ts";
import { isPublishedCopy, SITE_FOLDER } from "./published-record.ts";
import type { SkipReason } from "./targets.ts";
import { inPathOrder, type SkillFolder, type WalkedFolder, walkSkills } from "./walk.ts";
import { hasOnlySources, SKILLS_FOLDER } from "./workspace.ts";

export interface FolderSearchOptions {
  readonly nested: boolean;
  /** Whether the folder is the root of a workspace. */
  readonly isWorkspace: boolean;
  /** Asked only about a skill that has another inside it, or that may have been copied. */
  open(folder: SkillFolder): Skill;
}

export interface SearchedSkill {
  readonly folder: SkillFolder;
  /** Undefined for a target. */
  readonly skipped: SkipReason | undefined;
}

/**
 * Every skill at or below a folder, in path order. A folder that cannot be listed is returned as if it were a skill, so
 * that opening it reports the error.
 */
export function searchFolder(root: string, { nested, isWorkspace, open }: FolderSearchOptions): SearchedSkill[] {
  const folders = listSkillFolders(root, isWorkspace);
  const reasons = new Map<string, SkipReason>();
  for (const folder of folders) if (isFixture(root, folder)) reasons.set(folder.path, "fixture");
  // What publish wrote stands beside its source in a workspace. A site holds nothing but copies.
  for (const { path, route } of folders) {
    const mayBeCopy = isWorkspace || route.at(-2) === basename(SITE_FOLDER);
    if (mayBeCopy && isPublishedCopy(path)) reasons.set(path, "copy");
  }

  const outermost = folders.filter(({ path, outer }) => !outer && !reasons.has(path));
  for (const { path } of findOwnCopies(outermost, isWorkspace, open)) reasons.set(path, "copy");

  // In path order the skills inside one skill follow each other, so only the last one opened is kept.
  let opened: { readonly path: string; readonly skill: Skill } | undefined;
  function ships(folder: SkillFolder, outer: SkillFolder): boolean {
    if (opened?.path !== outer.path) opened = { path: outer.path, skill: open(outer) };
    return opened.skill.files.has(pathInside(outer, folder) + folder.entryName);
  }

  return folders.map((folder) => {
    const { path, outer, hasReceipt } = folder;
    if (outer && !reasons.has(path)) {
      const reason = reasons.get(outer.path) ?? (hasReceipt ? "copy" : undefined);
      if (reason) reasons.set(path, reason);
      else if (!nested || !ships(folder, outer)) reasons.set(path, "nested");
    }
    return { folder, skipped: reasons.get(path) };
  });
}

function listSkillFolders(root: string, isWorkspace: boolean): SkillFolder[] {
  const foldersInside = new Map<SkillFolder, number>();

  /** Inside a skill, only what could hold another skill is entered. */
  function skip(folder: WalkedFolder): boolean {
    const { outer } = folder;
    if (!outer) return false;
    const path = pathInside(outer, folder);
    if (folder.isLink || path === "dist/" || isOnlyContent(path)) return true;
    // A skill that is past its limit is refused when it is opened, and that has to come quickly.
    const count = (foldersInside.get(outer) ?? 0) + 1;
    foldersInside.set(outer, count);
    return count > LIMITS.skillFiles;
  }

  const options = { nested: true, links: "last", skip, isSkillWithoutEntry: hasOnlySources } as const;
  const found: SkillFolder[] = [];
  for (const met of walkSkills(root, { ...options, rootIsSkill: !isWorkspace })) {
    if (met.kind === "skill") found.push(met);
    else if (met.kind === "unreadable" && !met.folder.outer && !met.folder.isLink) {
      found.push({ ...met.folder, kind: "skill", entryName: ENTRY_FILE });
    } else if (met.kind === "entry-in-root") {
      // A workspace may be a skill itself. Its other skills are not mere parts of that one.
      found.push(...[...walkSkills(root, { rootIsSkill: true })].filter((own) => own.kind === "skill"));
    }
  }
  return found.sort(inPathOrder);
}

const pathInside = (outer: SkillFolder, { route }: WalkedFolder): string =>
  `${route.slice(outer.route.length).join("/")}/`;

/**
 * The copies that a build or an install wrote. They are skipped, so that no skill is handled twice and no copy is
 * mistaken for its source. Outside a workspace, a copy whose source is not here is kept, so that installed skills can
 * be checked.
 */
function findOwnCopies(
  folders: readonly SkillFolder[],
  isWorkspace: boolean,
  open: FolderSearchOptions["open"],
): SkillFolder[] {
  const written = folders.filter(({ hasReceipt }) => hasReceipt);
  if (written.length === 0) return [];
  if (isWorkspace) return written.filter(({ route }) => route.slice(0, -1).join("/") !== SKILLS_FOLDER);
  const sources = folders.filter(({ hasReceipt }) => !hasReceipt);
  const folderNames = new Set(sources.map(({ realPath }) => basename(realPath)));
  // A copy is named by the frontmatter, which may differ from the name of its source's folder.
  let declaredNames: Set<string> | undefined;
  return written.filter(({ realPath, route }) => {
    const name = basename(realPath);
    if (folderNames.has(name) || (route.length > 1 && basename(dirname(realPath)) === "dist")) return true;
    declaredNames ??= new Set(sources.map((source) => open(source).name));
    return declaredNames.has(name);
  });
}
