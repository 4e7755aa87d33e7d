// Keeps the results of lint and build between runs. One is used again only while all that it read is unchanged.
//
// Results are spread over a fixed number of files, each of a limited size. So the cache is bounded with no sweep, one
// edit rewrites one small file, and a run that loses a race for a file only has to do some work again.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { statIfExists } from "../core/disk.ts";
import { sha256 } from "../core/files.ts";
import { answerOf, type DiskRead, listingOf, type ReadLog } from "../core/read-log.ts";
import { writeAtomic } from "../place/file.ts";
import { tryTo } from "../place/system.ts";
import type { Config } from "./config.ts";
import type { Target } from "./targets.ts";

const FILES = 64;
const MAX_FILE_CHARACTERS = 2 ** 19;

export interface CacheOptions {
  readonly folder: string;
  /** Differs between any two builds of skillz. */
  readonly program: string;
}

/** One place in the cache. */
export interface CacheSlot<Result> {
  /** What an earlier run kept, if it still holds. */
  readonly result: Result | undefined;
  /** `result` must be plain data. */
  keep(result: Result, log: ReadLog): void;
}

export interface ResultCache {
  /**
   * The key is plain data: all that the result depends on, but for what the work reads under its log. Where making it
   * fails there is no slot, and the work meets that failure itself.
   */
  slot<Result>(makeKey: () => unknown): CacheSlot<Result> | undefined;
  /** A cache that cannot be written costs only time, so this never throws. */
  save(): void;
}

/** What a result takes from its target, and from the finders that targets share. */
export function targetKey({ path, realPath, workspace, config, findTravel }: Target): unknown {
  return [path, realPath, workspace, configDigest(config), findTravel?.()];
}

/** The skills of a repository share one configuration. */
const configDigests = new WeakMap<Config, string>();

function configDigest(config: Config): string {
  const digest = configDigests.get(config) ?? sha256(JSON.stringify(config));
  configDigests.set(config, digest);
  return digest;
}

/** One file: each entry's JSON by the digest of its key, the least recently used first. */
type Entries = Map<string, string>;

export function openResultCache({ folder, program }: CacheOptions): ResultCache {
  const files = new Map<string, Entries>();
  const changed = new Set<string>();
  // The skills of one repository ask about many of the same files.
  const answers = new Map<string, string | undefined>();

  function stillHolds([kind, path, answer]: DiskRead): boolean {
    const key = kind + path;
    if (!answers.has(key)) answers.set(key, readAgain(kind, path));
    return answers.get(key) === answer;
  }

  return {
    slot<Result>(makeKey: () => unknown): CacheSlot<Result> | undefined {
      const id = digestOfKey(program, makeKey);
      if (id === undefined) return undefined;
      const file = join(folder, String(Number.parseInt(id.slice(0, 2), 16) % FILES));
      const entries = files.get(file) ?? readEntries(file);
      files.set(file, entries);
      const json = entries.get(id);
      entries.delete(id);
      const [reads, result]: [DiskRead[]?, Result?] = json === undefined ? [] : JSON.parse(json);
      const holds = json !== undefined && reads?.every(stillHolds);
      if (holds) entries.set(id, json);
      return {
        result: holds ? result : undefined,
        keep(fresh, log) {
          const logged = log.finish();
          const entry = logged && JSON.stringify([logged, fresh]);
          if (!entry || entry.length > MAX_FILE_CHARACTERS) return;
          entries.set(id, entry);
          changed.add(file);
        },
      };
    },
    save() {
      if (changed.size === 0) return;
      tryTo(() => {
        // Findings quote lines of the user's files.
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        for (const file of changed) writeAtomic(file, textOf(files.get(file) as Entries));
      });
      changed.clear();
    },
  };
}

function digestOfKey(program: string, makeKey: () => unknown): string | undefined {
  try {
    return sha256(program + JSON.stringify(makeKey()));
  } catch {
    return undefined;
  }
}

function readAgain(kind: DiskRead[0], path: string): string | undefined {
  try {
    return kind === "list" ? listingOf(readdirSync(path, { withFileTypes: true })) : answerOf(kind, statIfExists(path));
  } catch {
    return undefined;
  }
}

const DIGEST_LENGTH = 64;

/** A line for each entry, its id and then its JSON, after a line with the digest of them all. */
function textOf(entries: Entries): string {
  const lines: string[] = [];
  let length = 0;
  for (const [id, json] of [...entries].reverse()) {
    length += json.length;
    if (length > MAX_FILE_CHARACTERS) break;
    lines.push(id + json);
  }
  const text = lines.reverse().join("\n");
  return `${sha256(text)}\n${text}`;
}

/** A file that is absent or damaged has none. */
function readEntries(file: string): Entries {
  try {
    const bytes = readFileSync(file);
    const body = bytes.subarray(DIGEST_LENGTH + 1);
    if (bytes.toString("latin1", 0, DIGEST_LENGTH) !== sha256(body)) return new Map();
    const lines = body.toString().split("\n");
    return new Map(lines.map((line) => [line.slice(0, DIGEST_LENGTH), line.slice(DIGEST_LENGTH)]));
  } catch {
    return new Map();
  }
}
