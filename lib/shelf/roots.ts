import { join } from "node:path";
import type { Finding } from "../compat/clarvis/findings.ts";
import type { ResolvedSkill } from "../compat/clarvis/merge.ts";
import { fingerprintOf, type Scan, type ScanOptions, scanRoots } from "../compat/clarvis/scan.ts";
import { statIfExists } from "../core/disk.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { type Files, sha256 } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { compareText, relativePosix } from "../core/paths.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import { readSkillFolder } from "../source/read-folder.ts";
import type { Shelf, ShelfEntry, ShelvedSkill } from "./shelf.ts";

export interface RootsOptions extends ScanOptions {
  /** Says which files a skill's folder has. */
  readonly read?: (folder: string) => Skill | undefined;
  /** Told of each finding once. */
  readonly report?: (findings: readonly Finding[]) => void;
}

/** Skills in folders, by the name in their frontmatter. */
export interface RootsShelf extends Shelf {
  /** With `now`, however many skills there are. */
  refresh(now?: boolean): void;
  /** Where the skill lies, which its name does not tell. */
  folderOf(id: string): string | undefined;
}

/** With more skills than this, a look at the roots is slow enough to be trusted for a moment. */
const MANY_SKILLS = 250;
const TRUSTED_MS = 500;

type Found = ReadonlyMap<string, ResolvedSkill>;

/**
 * A read-only shelf over layered roots. It watches nothing, so it holds no descriptor and can miss no event:
 * `refresh` compares each SKILL.md's stamp, and `open` lists the skill's folder anew.
 */
export function rootsShelf({
  read = readSkillFolder,
  report,

  ...options
}: RootsOptions): RootsShelf {
  let scan: Scan | undefined;
  let found: Found = new Map();
  let lookedAt = 0;

  function filesIn(folder: string): Files | undefined {
    try {
      const skill = read(folder);
      if (skill?.manifest) return skill.files;
      tell(skill?.problems ?? [], folder);
    } catch (error) {
      tell([errorToDiagnostic(toSkillzError(error))], folder);
    }
    return undefined;
  }

  const told = new Set<string>();
  function tell(findings: readonly Finding[], folder?: string): void {
    const fresh = findings
      .map((finding) => ({ ...finding, file: folder ?? finding.file }))
      .filter(({ file, message }) => told.size < told.add(`${file}\n${message.en}`).size);
    if (fresh.length > 0) report?.(fresh);
  }

  function shelved({ info: { name, description, dir, path } }: ResolvedSkill): ShelvedSkill {
    const files = filesIn(dir) ?? entryAlone(dir, path);
    return { id: name, name, description, files, ...stampOf(dir, files) };
  }

  /** A listing is mostly read in part, so a folder is opened only when asked about. */
  function entryOf(resolved: ResolvedSkill): ShelfEntry {
    const { name, description } = resolved.info;
    let skill: ShelvedSkill | undefined;
    const opened = (): ShelvedSkill => (skill ??= shelved(resolved));
    return {
      id: name,
      name,
      description,
      get revision() {
        return opened().revision;
      },
      get updatedAt() {
        return opened().updatedAt;
      },
      get paths() {
        return [...opened().files.keys()];
      },
    };
  }

  return {
    refresh(now) {
      if (!now && found.size > MANY_SKILLS && performance.now() < lookedAt + TRUSTED_MS) return;
      if (!scan || scan.fingerprint !== fingerprintOf(options)) {
        scan = scanRoots(options);
        const byName = [...scan.skills].sort((a, b) => compareText(a.info.name, b.info.name));
        found = new Map(byName.map((skill) => [skill.info.name, skill]));
        tell(scan.findings);
      }
      lookedAt = performance.now();
    },
    folderOf: (id) => found.get(id)?.info.dir,
    list: () => Array.from(found.values(), entryOf),
    open(id) {
      const resolved = found.get(id);
      const skill = resolved && shelved(resolved);
      return skill?.files.size ? skill : undefined;
    },
    update() {
      throw new SkillzError("read_only", { en: "These folders are read-only.", zh: "这些文件夹是只读的。" });
    },
    changedSince: (mark) => ({ mark: found, ids: changedIds((mark as Found | undefined) ?? new Map(), found) }),
  };
}

function changedIds(before: Found, now: Found): string[] {
  if (before === now) return [];
  return [...new Set([...before.keys(), ...now.keys()])].filter((id) => {
    const [old, next] = [before.get(id), now.get(id)];
    return old?.body !== next?.body || JSON.stringify(old?.info) !== JSON.stringify(next?.info);
  });
}

/** A folder that is past a limit, or partly unreadable, still has its instructions. */
function entryAlone(folder: string, entryPath: string): Files {
  const stats = statIfExists(entryPath);
  return new Map(stats ? [[relativePosix(folder, entryPath), diskFile(entryPath, stats)]] : []);
}

/** A folder counts no changes, so its revision is a digest of what the file system says of its files. */
function stampOf(folder: string, files: Files): Pick<ShelvedSkill, "revision" | "updatedAt"> {
  const stats = Array.from(files.keys(), (path) => ({ path, stat: statIfExists(join(folder, path)) }));
  const digest = sha256(
    stats.map(({ path, stat }) => `${path} ${stat?.ino} ${stat?.size} ${stat?.ctimeMs}\n`).join(""),
  );
  const latest = Math.max(0, ...stats.map(({ stat }) => stat?.mtimeMs ?? 0));
  return { revision: Number.parseInt(digest.slice(0, 12), 16) + 1, updatedAt: new Date(latest).toISOString() };
}
