import { createHash } from "node:crypto";
import { SkillzError } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { compareText, pathProblem } from "./paths.ts";

export interface SkillFile {
  readonly size: number;
  readonly executable: boolean;
  /** The author named it in `build.include`, so it ships even if it holds a secret. */
  readonly includedByName?: boolean;
  /** An included secret that only its owner could read, and that is written so again. */
  readonly ownerOnly?: boolean;
  /** May go to the disk each time: keep the result if you need it twice. */
  read(): Uint8Array;
  /** Present where the file can be read without holding all of it. Call it through `chunksOf`. */
  readChunks?(): Iterable<Uint8Array>;
}

/** A skill's files by relative POSIX path, in path order. Make one with `filesOf`, which validates the paths. */
export type Files = ReadonlyMap<string, SkillFile>;

export function fileOf(content: string | Uint8Array, executable = false): SkillFile {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return { size: bytes.length, executable, read: () => bytes };
}

export const CHUNK_BYTES = 2 ** 20;

/** A file up to this size is compressed or inflated in one piece, which is quicker. */
export const MAX_WHOLE_BYTES = 16 * CHUNK_BYTES;

/** A file's content in pieces of at most CHUNK_BYTES, so that a large one is never in memory at once. */
export function* chunksOf(file: SkillFile): Generator<Uint8Array> {
  const pieces = file.readChunks && file.size > CHUNK_BYTES ? file.readChunks() : [file.read()];
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += CHUNK_BYTES) yield piece.subarray(at, at + CHUNK_BYTES);
  }
}

/**
 * Throws for a bad path, and for too many files or bytes. Of two entries with one path, the later wins. A path's
 * length is checked only where it comes in (`assertPath`), because a store may hold longer ones from before the limit.
 */
export function filesOf(entries: Iterable<readonly [string, SkillFile]>): Files {
  const files = new Map([...entries].sort((a, b) => compareText(a[0], b[0])));
  let bytes = 0;
  // The earlier paths that the current one starts with. In sorted order, only the longest can be in its way, which
  // spares a look-up of every parent and keeps the time linear in a path's length.
  const prefixes: string[] = [];
  for (const [path, file] of files) {
    assertPathForm(path);
    while (!path.startsWith(prefixes.at(-1) ?? "")) prefixes.pop();
    const prefix = prefixes.at(-1);
    if (prefix !== undefined && path[prefix.length] === "/") {
      throw new SkillzError("invalid_path", {
        en: `"${prefix}" is a file, so it cannot also be the folder of "${path}".`,
        zh: `“${prefix}”是文件，不能同时作为“${path}”所在的文件夹。`,
      });
    }
    prefixes.push(path);
    bytes += file.size;
  }
  assertWithinLimits(files.size, bytes);
  return files;
}

/** Throws unless `path` may be a new path in a skill. */
export function assertPath(path: string): void {
  assertPathLength(path);
  assertPathForm(path);
}

export function assertPathForm(path: string): void {
  const problem = pathProblem(path);
  if (!problem) return;
  const shown = quoted(path);
  throw new SkillzError(
    "invalid_path",
    { en: `The path ${shown} is refused: ${problem.en}.`, zh: `路径 ${shown} 被拒绝：${problem.zh}。` },
    { hint: { en: "Use a path such as references/api.md.", zh: "请使用形如 references/api.md 的路径。" } },
  );
}

export function assertPathLength(path: string, maxBytes: number = LIMITS.pathBytes): void {
  const { nameBytes } = LIMITS;
  const bytes = Buffer.byteLength(path);
  if (bytes <= nameBytes) return;
  if (bytes <= maxBytes && path.split("/").every((name) => Buffer.byteLength(name) <= nameBytes)) return;
  const limit = LIMITS.pathBytes.toLocaleString("en");
  throw new SkillzError(
    "limit_exceeded",
    {
      en: `The path ${quoted(path)} is over the limit of ${limit} bytes, or ${nameBytes} for each name in it.`,
      zh: `路径 ${quoted(path)} 超过了上限：总长 ${LIMITS.pathBytes} 字节，其中每个名称 ${nameBytes} 字节。`,
    },
    { hint: { en: "Use shorter names, or fewer folders.", zh: "请缩短名称，或减少文件夹层数。" } },
  );
}

const MAX_SHOWN_PATH = 120;

function quoted(path: string): string {
  return JSON.stringify(path.length > MAX_SHOWN_PATH ? `${path.slice(0, MAX_SHOWN_PATH)}…` : path);
}

export function assertWithinLimits(fileCount: number, bytes: number): void {
  if (fileCount <= LIMITS.skillFiles && bytes <= LIMITS.skillBytes) return;
  const mebibytes = LIMITS.skillBytes / 2 ** 20;
  const wording =
    fileCount > LIMITS.skillFiles
      ? {
          en: `The skill is over the limit of ${LIMITS.skillFiles.toLocaleString("en")} files.`,
          zh: `技能的文件数超过了 ${LIMITS.skillFiles} 个的上限。`,
        }
      : { en: `The skill is over the limit of ${mebibytes} MiB.`, zh: `技能的大小超过了 ${mebibytes} MiB 的上限。` };
  const hint = { en: "Move what the agent does not need out of the skill.", zh: "请把智能体用不到的内容移出技能。" };
  throw new SkillzError("limit_exceeded", wording, { hint });
}

export function assertArchiveEntries(count: number): void {
  if (count <= LIMITS.archiveEntries) return;
  throw new SkillzError(
    "limit_exceeded",
    {
      en: `The archive is over the limit of ${LIMITS.archiveEntries.toLocaleString("en")} files and folders.`,
      zh: `压缩包中的文件和文件夹超过了 ${LIMITS.archiveEntries} 个的上限。`,
    },
    { hint: { en: "Use fewer folders.", zh: "请减少文件夹数量。" } },
  );
}

/** As UTF-8, without a byte order mark. */
export function textOf(file: SkillFile): string {
  return new TextDecoder().decode(file.read());
}

export function modeOf(file: SkillFile): number {
  const mode = file.executable ? 0o755 : 0o644;
  return file.ownerOnly ? mode & 0o700 : mode;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The SHA-256 of a file of any size, read in chunks. */
export function hashFile(file: SkillFile): string {
  const hash = createHash("sha256");
  for (const chunk of chunksOf(file)) hash.update(chunk);
  return hash.digest("hex");
}

export function isSameContent(file: SkillFile, other: SkillFile | undefined): boolean {
  return file.size === other?.size && hashFile(file) === hashFile(other);
}
