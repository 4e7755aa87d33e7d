// What other installers have on record of a skill: `npx skills`, `gh skill`, and the hosts' own for plugins.
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { chunksOf } from "../core/files.ts";
import { readFolder } from "../core/folder.ts";
import type { RootScope } from "./host-roots.ts";
import type { RootedSkill } from "./roots.ts";
import { type SettingsFile, type SettingsReader, textAt, valueAt } from "./settings-files.ts";

export interface InstallRecord {
  readonly installer: "skills" | "gh" | "plugin";
  /** A repository, a path or a plugin's id. It holds no credential. */
  readonly source: string;
  /** Where it is one that `hashAsSkills` can make again. */
  readonly hash?: string | undefined;
}

/** The lock of `npx skills`. `gh skill` writes to the user's too. */
export function readSkillsLock({ read, project, home, env }: SettingsReader, scope: RootScope): SettingsFile {
  if (scope === "workspace") return read(join(project, "skills-lock.json"));
  return read(
    join(env?.XDG_STATE_HOME ? join(env.XDG_STATE_HOME, "skills") : join(home, ".agents"), ".skill-lock.json"),
  );
}

/** The folder that `npx skills` makes for the name in its lock. */
export const skillsFolderName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9._]+/g, "-")
    .replace(/^[.-]+|[.-]+$/g, "");

const withoutLogin = (source: string): string => source.replace(/(?<=:\/\/)[^/]*@/, "").replace(/\?.*/s, "");

export function recordFinder(reader: SettingsReader): (skill: RootedSkill) => InstallRecord | undefined {
  return ({ name, path, root, frontmatter }) => {
    if (root.plugin) return { installer: "plugin", source: root.plugin.id };
    // It writes these into the frontmatter, so no hash of the source fits its copy.
    const fromGh = textAt(frontmatter, "metadata", "github-repo") ?? textAt(frontmatter, "metadata", "local-path");
    if (fromGh) return { installer: "gh", source: withoutLogin(fromGh) };
    // The installer names each folder itself, so one with another name is somebody's copy.
    if (!root.scope || basename(path) !== skillsFolderName(name)) return undefined;
    // In the home folder, the project's skills folders are the user's.
    const scopes = reader.project === reader.home ? (["user", "workspace"] as const) : [root.scope];
    const entry = scopes.map((scope) => valueAt(readSkillsLock(reader, scope).data, "skills", name)).find(Boolean);
    const source = textAt(entry, "source");
    if (source === undefined) return undefined;
    // A hash of 40 digits is the id of a Git tree.
    const hash = [textAt(entry, "computedHash"), textAt(entry, "skillFolderHash")].find((text) => text?.length === 64);
    return { installer: "skills", source: withoutLogin(source), hash };
  };
}

/** What running or browsing a skill leaves behind, and what that installer never hashes. */
const UNHASHED = new Set([".git", "node_modules", "__pycache__", ".DS_Store"]);

/** As `npx skills` hashes a folder: each file's path and bytes, in the order of `localeCompare`. */
export function hashAsSkills(folder: string): string {
  const { files } = readFolder(folder, {
    skip: (path, { target }) => target !== undefined || UNHASHED.has(basename(path)),
  });
  const hash = createHash("sha256");
  for (const [path, file] of [...files].sort(([a], [b]) => a.localeCompare(b, "en"))) {
    hash.update(path);
    for (const chunk of chunksOf(file)) hash.update(chunk);
  }
  return hash.digest("hex");
}
