// Keeps the results of lint and build between runs. One is used again only while all that it read is unchanged.
//
// Results are spread over a fixed number of files, each of a limited size. So the cache is bounded with no sweep, one
// edit rewrites one small file, and a run that loses a race for a file only has to do some work again.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, statIfExists } from "../core/disk.ts";
import { sha256 } from "../core/files.ts";
import { answerOf, type DiskRead, listingOf, type ReadKind, type ReadLog } from "../core/read-log.ts";
import { remembered } from "../core/remembered.ts";
import { writeAtomic } from "../place/file.ts";
import { tryTo } from "../place/system.ts";
import type { Config } from "./config.ts";
import type { Target } from "./targets.ts";

const FILES = 64;
const MAX_FILE_BYTES = 2 ** 20;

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
const configDigest = remembered((config: Config) => sha256(JSON.stringify(config)));

/** One file: each entry's JSON by the digest of its key, the least recently used first. As bytes, they take half the memory. */
type Entries = Map<string, Buffer>;

export function openResultCache({ folder, program }: CacheOptions): ResultCache {
  const files = new Map<string, Entries>();
  const changed = new Set<string>();
  // Many skills may bundle the same packages. To remember every skill's own files would cost more than it saves.
  const shared = {
    stat: remembered(askAgain.stat),
    list: remembered(askAgain.list),
    times: remembered(askAgain.times),
  };

  function stillHolds([kind, path, answer]: DiskRead): boolean {
    try {
      return (path.includes("node_modules") ? shared : askAgain)[kind](path) === answer;
    } catch {
      return false;
    }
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
      const [reads, result]: [DiskRead[]?, Result?] = json === undefined ? [] : JSON.parse(json.toString());
      const holds = json !== undefined && reads?.every(stillHolds);
      if (holds) entries.set(id, json);
      return {
        result: holds ? result : undefined,
        keep(fresh, log) {
          const logged = log.finish();
          const entry = logged && Buffer.from(JSON.stringify([logged, fresh]));
          if (!entry || entry.length > MAX_FILE_BYTES) return;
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
        for (const file of changed) writeAtomic(file, bytesOf(files.get(file) as Entries));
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

const askAgain: Readonly<Record<ReadKind, (path: string) => string>> = {
  stat: (path) => answerOf("stat", statIfExists(path)),
  list: (path) => listingOf(listFolder(path)),
  times: (path) => answerOf("times", statIfExists(path)),
};

const DIGEST_LENGTH = 64;

/** A line for each entry, its id and then its JSON, after a line with the digest of them all. */
function bytesOf(entries: Entries): Buffer {
  let length = 0;
  const kept = [...entries].reverse().filter(([id, json]) => {
    length += id.length + json.length;
    return length <= MAX_FILE_BYTES;
  });
  const body = Buffer.concat(kept.reverse().flatMap(([id, json]) => [Buffer.from(`\n${id}`), json]));
  return Buffer.concat([Buffer.from(sha256(body)), body]);
}

/** A file that is absent or damaged has none. */
function readEntries(file: string): Entries {
  const entries: Entries = new Map();
  let bytes = Buffer.alloc(0);
  tryTo(() => (bytes = readFileSync(file)));
  if (bytes.toString("latin1", 0, DIGEST_LENGTH) !== sha256(bytes.subarray(DIGEST_LENGTH))) return entries;
  for (let start = DIGEST_LENGTH + 1; start < bytes.length; ) {
    const next = bytes.indexOf("\n", start);
    const end = next === -1 ? bytes.length : next;
    entries.set(bytes.toString("latin1", start, start + DIGEST_LENGTH), bytes.subarray(start + DIGEST_LENGTH, end));
    start = end + 1;
  }
  return entries;
}
