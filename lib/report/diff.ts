import { posix } from "node:path";
import type { FileChange } from "../lint/fix.ts";

/** A patch in git's format, which can rename. It applies in the folder that `skillPath` is relative to. */
export async function changesDiff(skillPath: string, changes: readonly FileChange[]): Promise<string> {
  const { structuredPatch } = await import("diff");
  const decode = (bytes: Uint8Array): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const patches = changes.map(({ path, newPath, before, after }) => {
    const [from, to] = [posix.join(skillPath, path), posix.join(skillPath, newPath)];
    const lines = [`diff --git a/${from} b/${to}`];
    if (from !== to) lines.push(`rename from ${from}`, `rename to ${to}`);
    if (before.includes(0)) return [...lines, `Binary files a/${from} and b/${to} differ`];
    const { hunks } = structuredPatch(from, to, decode(before), decode(after), undefined, undefined, { context: 3 });
    if (hunks.length > 0) lines.push(`--- a/${from}`, `+++ b/${to}`);
    const body = hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]);
    return [...lines, ...body];
  });
  return patches.map((lines) => `${lines.join("\n")}\n`).join("");
}
