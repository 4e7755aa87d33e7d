import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TEMPORARY_SUFFIX } from "../core/disk.ts";
import { SkillzError, systemCode } from "../core/errors.ts";

const PATIENCE_MS = 30_000;
const PAUSE_MS = 10;

/** Runs `work` while no other skillz writes these folders. Two at once would leave a folder with the other's receipt. */
export function withLocks<T>(folders: readonly string[], work: () => T): T {
  const held: string[] = [];
  try {
    for (const folder of [...folders].sort()) held.push(lock(folder));
    return work();
  } finally {
    for (const path of held) rmSync(path, { force: true });
  }
}

function lock(folder: string): string {
  const path = join(dirname(folder), `.${basename(folder)}.lock${TEMPORARY_SUFFIX}`);
  mkdirSync(dirname(path), { recursive: true });
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; ) {
    try {
      writeFileSync(path, String(process.pid), { flag: "wx" });
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
    if (isAbandoned(path)) rmSync(path, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
  }
  throw new SkillzError(
    "destination_busy",
    { en: `Another skillz is writing ${folder}.`, zh: `另一个 skillz 正在写入 ${folder}。` },
    { hint: { en: `If none is running, remove ${path}.`, zh: `如果没有 skillz 在运行，请删除 ${path}。` } },
  );
}

function isAbandoned(path: string): boolean {
  try {
    const holder = Number(readFileSync(path, "utf8"));
    process.kill(holder, 0);
    // In a container, each run may get the same id.
    return holder === process.pid;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}
