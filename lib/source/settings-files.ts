// Reads the files in which hosts and other installers keep their settings and records. Nothing here writes them.

import { dirname, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { readTextFile, statIfExists } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { remembered } from "../core/remembered.ts";
import { userFolderOf } from "../hosts/folders.ts";
import { HOSTS, type HostId, SHARED_DIRECTORY } from "../hosts/table.ts";
import type { RootBases } from "./host-roots.ts";
import { type RootProblem, unreadablePath } from "./root-problems.ts";

export interface SettingsFile {
  readonly path: string;
  /** Undefined where the file is absent or cannot be read. */
  readonly data: unknown;
}

export interface SettingsReader extends RootBases {
  /** Never throws. */
  read(path: string): SettingsFile;
  /** A path in the host's own folder, such as ~/.claude, wherever a variable has moved that. */
  ownPath(host: HostId, ...names: string[]): string;
  /** The files so far that exist and could not be read. */
  readonly problems: readonly RootProblem[];
}

const MAX_MEBIBYTES = 8;

/** Make one for each run: it reads each file once. */
export function settingsReader(bases: RootBases): SettingsReader {
  const problems: RootProblem[] = [];
  const read = remembered((path): SettingsFile => {
    try {
      return { path, data: readSettingsData(path) };
    } catch (error) {
      problems.push(unreadablePath(path, error));
      return { path, data: undefined };
    }
  });
  function ownPath(host: HostId, ...names: string[]): string {
    const skills = HOSTS[host].userDirectories.find((directory) => directory !== SHARED_DIRECTORY) ?? "";
    return join(dirname(userFolderOf(host, skills, bases.env ?? {}, bases.home)), ...names);
  }
  return { ...bases, read, ownPath, problems };
}

function readSettingsData(path: string): unknown {
  const stats = statIfExists(path);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_MEBIBYTES * 2 ** 20) {
    const limit = `${MAX_MEBIBYTES} MiB`;
    throw new SkillzError("io_error", { en: `It is over the limit of ${limit}.`, zh: `文件超过了 ${limit} 的上限。` });
  }
  const text = readTextFile(path);
  const format = path.endsWith(".toml") ? "TOML" : "JSON";
  try {
    // JSON5 covers JSON, and the comments and trailing commas that several hosts allow.
    return format === "TOML" ? parseToml(text) : Bun.JSON5.parse(text.trim() || "{}");
  } catch {
    // The parser's own message would quote the file, which may hold a key.
    throw new SkillzError("io_error", {
      en: `It is not valid ${format}, so what it sets is not known.`,
      zh: `它不是有效的 ${format}，因此无法得知其中的设置。`,
    });
  }
}

/** Lowest precedence first. */
export function readClaudeSettings({ read, ownPath, project }: SettingsReader): SettingsFile[] {
  const inProject = ["settings.json", "settings.local.json"].map((name) => join(project, ".claude", name));
  return [ownPath("claude-code", "settings.json"), ...inProject].map(read);
}

// These take data of any shape, and give nothing where it is not the expected one.

export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

export function textAt(data: unknown, ...keys: string[]): string | undefined {
  const value = valueAt(data, ...keys);
  return typeof value === "string" ? value : undefined;
}

export function itemsAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}

export const textsAt = (data: unknown, ...keys: string[]): string[] =>
  itemsAt(data, ...keys).filter((item) => typeof item === "string");

export function entriesAt(data: unknown, ...keys: string[]): [string, unknown][] {
  const value = valueAt(data, ...keys);
  return isRecord(value) ? Object.entries(value) : [];
}
