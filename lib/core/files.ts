import { createHash } from "node:crypto";
import { SkillzError } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { compareText, parentsOf, pathProblem } from "./paths.ts";

export interface SkillFile {
  readonly size: number;
  readonly executable: boolean;
  /** May go to the disk each time: keep the result if you need it twice. */
  read(): Uint8Array;
}

/** A skill's files by relative POSIX path, in path order. Make one with `filesOf`, which validates the paths. */
export type Files = ReadonlyMap<string, SkillFile>;

export function fileOf(content: string | Uint8Array, executable = false): SkillFile {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return { size: bytes.length, executable, read: () => bytes };
}

/** Throws for a bad path and past a limit. Of two entries with one path, the later wins. */
export function filesOf(entries: Iterable<readonly [string, SkillFile]>): Files {
  const files = new Map([...entries].sort((a, b) => compareText(a[0], b[0])));
  let bytes = 0;
  files.forEach((file, path) => {
    assertPath(path);
    const blocker = parentsOf(path).find((parent) => files.has(parent));
    if (blocker) {
      throw new SkillzError("invalid_path", {
        en: `"${blocker}" is a file, so it cannot also be the folder of "${path}".`,
        zh: `“${blocker}”是文件，不能同时作为“${path}”所在的文件夹。`,
      });
    }
    bytes += file.size;
  });
  assertWithinLimits(files.size, bytes);
  return files;
}

export function assertPath(path: string): void {
  const problem = pathProblem(path);
  if (!problem) return;
  const shown = JSON.stringify(path);
  throw new SkillzError(
    "invalid_path",
    { en: `The path ${shown} is refused: ${problem.en}.`, zh: `路径 ${shown} 被拒绝：${problem.zh}。` },
    { hint: { en: "Use a path such as references/api.md.", zh: "请使用形如 references/api.md 的路径。" } },
  );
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

/** As UTF-8, without a byte order mark. */
export function textOf(file: SkillFile): string {
  return new TextDecoder().decode(file.read());
}

export function modeOf(file: SkillFile): number {
  return file.executable ? 0o755 : 0o644;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}
