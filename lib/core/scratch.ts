import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { realPath } from "./disk.ts";
import { onExit } from "./on-exit.ts";

/** Gives `job` the real path of a new, private temporary folder, which is removed when the job ends. */
export async function withScratch<T>(job: (folder: string) => Promise<T>): Promise<T> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "skillz-")));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const forget = onExit(remove);
  try {
    return await job(folder);
  } finally {
    forget();
    remove();
  }
}
