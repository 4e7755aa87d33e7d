// The one writer of Git patches.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { formatPatch, type StructuredPatchHunk, structuredPatch } from "diff";

/** One file before or after a change. */
export interface PatchSide {
  /** With forward slashes, from the folder in which the patch applies. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly executable?: boolean | undefined;
}

/** The search for the shortest diff is quadratic in its length. Past this, a file is shown as replaced whole. */
const MAX_EDITS = 2000;

const gitMode = (side: PatchSide): string => (side.executable ? "100755" : "100644");

/** The patch of one file, as `git apply` takes it. With no `before` the file is new, and with no `after`, deleted. */
export function gitPatch(before: PatchSide | undefined, after: PatchSide | undefined): string {
  const [from, to] = [Buffer.from(before?.bytes ?? []), Buffer.from(after?.bytes ?? [])];
  const differs = !from.equals(to);
  const isBinary = differs && [from, to].some((bytes) => !isUtf8(bytes) || bytes.includes(0));
  const showsMode = !before || !after || gitMode(before) !== gitMode(after);
  const patch = formatPatch({
    isGit: true,
    oldFileName: before ? `a/${before.path}` : "/dev/null",
    newFileName: after ? `b/${after.path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    isCreate: !before,
    isDelete: !after,
    isRename: before !== undefined && after !== undefined && before.path !== after.path,
    isBinary,
    ...(showsMode && before && { oldMode: gitMode(before) }),
    ...(showsMode && after && { newMode: gitMode(after) }),
    hunks: differs && !isBinary ? hunksBetween(from.toString(), to.toString()) : [],
  });
  return patch.replace(/^.*?(?=\n@@ |$)/s, withReadablePaths);
}

/** The library writes 单位.md in quotes and octal escapes. Git reads it as it is too, and people only that way. */
function withReadablePaths(header: string): string {
  return header.replace(/"((?:[^"\\]|\\.)*)"/g, (_, escaped: string) => {
    const path = escaped.replace(/(?:\\[23][0-7]{2})+|\\./g, (run) => {
      const bytes = run.match(/\d{3}/g)?.map((octal) => Number.parseInt(octal, 8));
      return bytes ? Buffer.from(bytes).toString() : run;
    });
    return path.includes("\\") ? `"${path}"` : path;
  });
}

/** As `gitPatch`, but with the content of a binary file too, without which Git would refuse the whole patch. */
export function gitPatchWithBinary(before: PatchSide | undefined, after: PatchSide | undefined): string {
  return gitPatch(before, after).replace(
    /(?<=\n)Binary files [^\n]* differ\n$/,
    () => `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n${binaryHunk(after)}${binaryHunk(before)}`,
  );
}

function blobId(side: PatchSide | undefined): string {
  if (!side) return "0".repeat(40);
  return createHash("sha1").update(`blob ${side.bytes.length}\0`).update(side.bytes).digest("hex");
}

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_PER_LINE = 52;

/** The whole file, deflated. Each line is a letter for its number of bytes, then five characters for every four. */
function binaryHunk(side: PatchSide | undefined): string {
  const deflated = deflateSync(side?.bytes ?? "");
  const padded = Buffer.concat([deflated, Buffer.alloc(3)]);
  const lines: string[] = [];
  for (let start = 0; start < deflated.length; start += BYTES_PER_LINE) {
    const length = Math.min(BYTES_PER_LINE, deflated.length - start);
    const characters = [BASE85[9 + length]];
    for (let at = start; at < start + length; at += 4) {
      const value = padded.readUInt32BE(at);
      for (let power = 4; power >= 0; power--) characters.push(BASE85[Math.floor(value / 85 ** power) % 85]);
    }
    lines.push(characters.join(""));
  }
  return `literal ${side?.bytes.length ?? 0}\n${lines.join("\n")}\n\n`;
}

function hunksBetween(before: string, after: string): StructuredPatchHunk[] {
  const found = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  if (found) return found.hunks;
  const [removed, added] = [wholeText("-", before), wholeText("+", after)];
  return [
    {
      oldStart: 1,
      oldLines: removed.count,
      newStart: 1,
      newLines: added.count,
      lines: [...removed.lines, ...added.lines],
    },
  ];
}

function wholeText(sign: string, text: string): { count: number; lines: string[] } {
  const lines = text.split("\n").map((line) => sign + line);
  if (lines.at(-1) === sign) return { count: lines.length - 1, lines: lines.slice(0, -1) };
  return { count: lines.length, lines: [...lines, "\\ No newline at end of file"] };
}
