import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { SkillzError } from "../../core/errors.ts";
import { type Files, isSameContent } from "../../core/files.ts";
import { type Folder, readFolder } from "../../core/folder.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Locale, translate } from "../../core/locale.ts";
import { pathProblem } from "../../core/paths.ts";
import { writeAtomic } from "../../place/file.ts";
import { createFiles } from "../../place/merge.ts";
import type { WorkFolder } from "../sandbox/work-folder.ts";
import type { SkillLocation } from "./inputs.ts";
import type { TaskRun } from "./result.ts";
import type { Task } from "./task.ts";

const BY_PRODUCT = /^(?:\.git|node_modules|\.venv|__pycache__)$/;

/** A new folder for one skill's runs. Earlier ones are never touched. */
export function createRecordFolder({ path, workspace }: SkillLocation, name: string): string {
  const root = join(workspace ?? path, ".skillz");
  const parent = join(root, "runs", name);
  mkdirSync(parent, { recursive: true });
  if (!existsSync(join(root, ".gitignore"))) writeAtomic(join(root, ".gitignore"), "*\n");
  const stamp = new Date().toISOString().replace(/[-:]|\..*/g, "");
  return mkdtempSync(join(parent, `${stamp}Z-`));
}

/** A link may lead anywhere, so none is followed or kept. */
export function listWorkFiles(folder: string): Folder {
  try {
    return readFolder(folder, {
      skip: (path, { target }) => target !== undefined || !!pathProblem(path) || BY_PRODUCT.test(basename(path)),
    });
  } catch (error) {
    if (!(error instanceof SkillzError && error.code === "limit_exceeded")) throw error;
    const [count, size] = [LIMITS.skillFiles.toLocaleString("en"), `${LIMITS.skillBytes / 2 ** 20} MiB`];
    throw new SkillzError(error.code, {
      en: `The working folder is over the limit of ${count} files or ${size}.`,
      zh: `工作文件夹超过了 ${count} 个文件或 ${size} 的上限。`,
    });
  }
}

/** Copies out the files that the agent made or changed. `leftOut` has those whose names are not UTF-8. */
export function keepOutputs(
  workFolder: WorkFolder,
  inputs: Files,
  folder: string,
): { outputs: Files; leftOut: string[] } {
  const { files, unusable } = listWorkFiles(workFolder.path);
  const outputs = new Map([...files].filter(([path, file]) => !isSameContent(file, inputs.get(path))));
  if (outputs.size > 0) createFiles(join(folder, "outputs"), outputs);
  return { outputs, leftOut: unusable.filter(({ kind }) => kind === "non-utf8-name").map(({ path }) => path) };
}

/** A run as transcript.json stores it. The JSON report holds the same. */
export function taskRunJson(run: TaskRun, locale: Locale): object {
  return {
    ...run,
    reason: run.reason && translate(run.reason, locale),
    checks: run.checks.map((check) => ({ ...check, evidence: translate(check.evidence, locale) })),
  };
}

export function keepTranscript({ name, prompt }: Task, run: TaskRun, locale: Locale, folder: string): void {
  const document = { version: 1, task: name, prompt, ...taskRunJson(run, locale) };
  writeAtomic(join(folder, "transcript.json"), `${JSON.stringify(document, null, 2)}\n`);
}
