import { rmSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_SECONDS } from "../../agent/model/tools.ts";
import { SkillzError } from "../../core/errors.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import { type Files, fileOf } from "../../core/files.ts";
import { joinSentences } from "../../core/locale.ts";
import { createFiles } from "../../place/merge.ts";
import type { WorkFolder } from "../sandbox/work-folder.ts";
import { describeEnding } from "./checks.ts";
import { listWorkFiles } from "./keep.ts";
import { SETUP_FOLDER, type Task } from "./task.ts";

/** Runs a task's setup, and gives the files that the agent then finds. Throws "setup_failed". */
export async function runSetup(task: Task, workFolder: WorkFolder, signal: AbortSignal): Promise<Files> {
  const { setup = [], setupFiles, inputs } = task;
  if (setup.length === 0) return inputs;
  const folder = join(workFolder.temporary, SETUP_FOLDER);
  if (setupFiles) createFiles(folder, setupFiles);
  for (const command of setup) {
    // A block of several lines stops at its first failure, as a list of them does.
    const line = workFolder.shell === "bash" ? `set -e\n${command}` : command;
    const ended = await workFolder.run(line, { timeoutMs: COMMAND_SECONDS * 1000, signal });
    if (ended.code === 0) continue;
    const shown = shorten(oneLine(command), 80);
    const wording = { en: `The setup failed at [${shown}].`, zh: `准备步骤 [${shown}] 失败。` };
    throw new SkillzError("setup_failed", joinSentences(wording, describeEnding(ended)));
  }
  rmSync(folder, { recursive: true, force: true });
  // They are read now, since the agent may change them.
  return new Map([...listWorkFiles(workFolder.path).files].map(([path, file]) => [path, fileOf(file.read())]));
}
