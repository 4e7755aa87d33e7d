import { join } from "node:path";
import { statIfExists } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { type Files, sha256 } from "../core/files.ts";
import { compareText } from "../core/paths.ts";
import { withoutPrivateKeys } from "../skill/private-keys.ts";
import type { Skill } from "../skill/skill.ts";
import { openTarget } from "../source/open.ts";
import { type InstalledOpenOptions, installedOpener } from "../source/open-installed.ts";
import type { RootProblem } from "../source/root-problems.ts";
import {
  type RootedSkill,
  type RootsOptions,
  type RootsSnapshot,
  readFingerprint,
  readRoots,
} from "../source/roots.ts";
import type { Shelf, ShelfEntry, ShelvedSkill } from "./shelf.ts";

export interface RootsShelfOptions extends RootsOptions {
  /** Told of each problem once. */
  readonly report?: ((problems: readonly RootProblem[]) => void) | undefined;
}

/** Skills in folders, by the name in their frontmatter. */
export interface RootsShelf extends Shelf {
  /** `now` looks at the roots even where the last look is recent. */
  refresh(now?: boolean): void;
  /** Where the skill lies, which its name does not tell. */
  folderOf(id: string): string | undefined;
  /** Lets a search index a skill without a look into its other files. */
  bodyOf(id: string): string | undefined;
}

/** With more skills than this, a look at the roots is slow, so its result is trusted for a moment. */
const MANY_SKILLS = 250;
const TRUSTED_MS = 500;

type FoundSkill = Omit<RootedSkill, "root">;
type SkillsByName = ReadonlyMap<string, FoundSkill>;

/**
 * A read-only shelf over layered roots. Each skill has the files that a build of it would take. It watches nothing, so it
 * holds no descriptor and can miss no event: `refresh` compares each SKILL.md's stamp, and `open` lists the folder anew.
 */
export function rootsShelf({ report, ...options }: RootsShelfOptions): RootsShelf {
  let snapshot: RootsSnapshot | undefined;
  let lookedAt = 0;
  function scan(now?: boolean): RootsSnapshot {
    if (snapshot && !now && snapshot.skills.length > MANY_SKILLS && performance.now() < lookedAt + TRUSTED_MS)
      return snapshot;
    if (!snapshot || snapshot.fingerprint !== readFingerprint(options)) snapshot = readRoots(options);
    lookedAt = performance.now();
    return snapshot;
  }
  return scannedShelf(scan, { report });
}

interface Scan {
  readonly skills: readonly FoundSkill[];
  readonly problems?: readonly RootProblem[];
}

/** The shelf of the skills that `scan` gives at each `refresh`. The same object again means that they have not changed. */
export function scannedShelf(
  scan: (now?: boolean) => Scan,
  { report, ...openOptions }: Pick<RootsShelfOptions, "report"> & InstalledOpenOptions,
): RootsShelf {
  let last: Scan | undefined;
  let skills: SkillsByName = new Map();
  let openFolder = installedOpener(openOptions);
  const reported = new Set<string>();
  /** Looking for private keys reads every file, so the result is kept while the skill's revision stays the same. */
  const checked = new Map<string, { readonly revision: number; readonly files: Files }>();

  function reportOnce(problems: readonly RootProblem[]): void {
    const identity = ({ file, message }: RootProblem): string => `${file}\n${message.en}`;
    const fresh = problems.filter((problem) => !reported.has(identity(problem)));
    for (const problem of fresh) reported.add(identity(problem));
    if (fresh.length > 0) report?.(fresh);
  }

  function openOrEntry(found: FoundSkill): Skill {
    const skill = openFolder(found);
    if (skill.manifest) return skill;
    reportOnce(skill.problems.map((problem) => ({ ...problem, file: found.path })));
    // A folder that is past a limit, or partly unreadable, still has its instructions.
    return openTarget({ kind: "folder", path: found.path }, { files: "entry" });
  }

  function open(found: FoundSkill): ShelvedSkill | undefined {
    const { name, description, path } = found;
    const skill = openOrEntry(found);
    if (skill.files.size === 0) return undefined;
    const { revision, updatedAt } = readStamp(path, skill.files);
    return {
      id: name,
      name,
      description,
      revision,
      updatedAt,
      get files() {
        const known = checked.get(path);
        if (known?.revision === revision) return known.files;
        const { files, problems } = withoutPrivateKeys(skill);
        const withheld = problems.slice(skill.problems.length);
        reportOnce(withheld.map((problem) => ({ ...problem, file: join(path, problem.file) })));
        checked.set(path, { revision, files });
        return files;
      },
    };
  }

  /** A listing is mostly read in part, so a folder is opened only when asked about. */
  function lazyEntry(found: FoundSkill): ShelfEntry {
    const { name, description } = found;
    let skill: typeof VANISHED | undefined;
    const opened = (): typeof VANISHED => (skill ??= open(found) ?? VANISHED);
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
      openFolder = installedOpener(openOptions);
      const found = scan(now);
      if (found === last) return;
      last = found;
      const inOrder = [...found.skills].sort((a, b) => compareText(a.name, b.name));
      skills = new Map(inOrder.map((skill) => [skill.name, skill]));
      reportOnce(found.problems ?? []);
    },
    folderOf: (id) => skills.get(id)?.path,
    frontmatterOf: (id) => skills.get(id)?.frontmatter,
    bodyOf: (id) => skills.get(id)?.body(),
    list: () => Array.from(skills.values(), lazyEntry),
    open(id) {
      const found = skills.get(id);
      return found && open(found);
    },
    update() {
      throw new SkillzError("read_only", { en: "These folders are read-only.", zh: "这些文件夹是只读的。" });
    },
    changedSince: (mark) => ({
      mark: skills,
      ids: changedIds((mark as SkillsByName | undefined) ?? new Map(), skills),
    }),
  };
}

/** A skill whose folder has gone since the last refresh. */
const VANISHED: Pick<ShelvedSkill, "files" | "revision" | "updatedAt"> = {
  files: new Map(),
  revision: 1,
  updatedAt: new Date(0).toISOString(),
};

function changedIds(before: SkillsByName, now: SkillsByName): string[] {
  if (before === now) return [];
  return [...new Set([...before.keys(), ...now.keys()])].filter((id) => {
    const [old, next] = [before.get(id), now.get(id)];
    if (!old || !next || old.entryPath !== next.entryPath) return true;
    return old.body() !== next.body() || JSON.stringify(old.frontmatter) !== JSON.stringify(next.frontmatter);
  });
}

/** A folder keeps no count of its changes, so its revision is a digest of what the file system says of its files. */
function readStamp(folder: string, files: Files): Pick<ShelvedSkill, "revision" | "updatedAt"> {
  const stats = Array.from(files.keys(), (path) => ({ path, stat: statIfExists(join(folder, path)) }));
  const digest = sha256(
    stats.map(({ path, stat }) => `${path} ${stat?.ino} ${stat?.size} ${stat?.ctimeMs}\n`).join(""),
  );
  const latest = Math.max(0, ...stats.map(({ stat }) => stat?.mtimeMs ?? 0));
  return { revision: Number.parseInt(digest.slice(0, 12), 16) + 1, updatedAt: new Date(latest).toISOString() };
}
