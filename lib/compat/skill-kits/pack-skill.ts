import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { isFile, isFolder, lstatIfExists } from "../../core/disk.ts";
import { assertPath, type SkillFile, sha256 } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { isWithin } from "../../core/paths.ts";
import { writeZip } from "../../core/zip.ts";
import { writeAtomic } from "../../place/file.ts";
import { readReceipt, writeReceipt } from "../../place/receipt.ts";
import { ENTRY_FILE, entryNameIn } from "../../skill/manifest.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import type { Skill } from "../../skill/skill.ts";
import { type StagedSkill, stage } from "../../skill/stage.ts";
import { openTarget } from "../../source/open.ts";
import { resolveTargets, type Target } from "../../source/targets.ts";
import { SkillError } from "../clarvis/errors.ts";
import { errorOf } from "../clarvis/findings.ts";
import { readSkill } from "../clarvis/parse.ts";

export interface PackOptions {
  skillDir: string;
  /** Where the build's output lies, and where the zip goes: `<skillDir>/dist` by default. */
  outDir?: string | undefined;
  /** `<outDir>/<name>.zip` by default. A file that is named here is replaced. */
  outFile?: string | undefined;
  /** The zip's top folder: the skill's name by default. */
  rootName?: string | undefined;
}

export interface PackResult {
  outFile: string;
  /** The size of the zip. */
  bytes: number;
  /** The number of files in it. */
  entries: number;
}

/** Writes a skill's zip, the same bytes for the same files. Node cannot bundle, so a script is that of the last build. */
export async function packSkill(folderOrOptions: string | PackOptions): Promise<PackResult> {
  const options = typeof folderOrOptions === "string" ? { skillDir: folderOrOptions } : folderOrOptions;
  const skillDir = resolve(options.skillDir);
  if (!isFolder(skillDir) || !entryNameIn(readdirSync(skillDir))) {
    const wording = {
      en: `${skillDir} is not a folder with a SKILL.md.`,
      zh: `${skillDir} 不是含有 SKILL.md 的文件夹。`,
    };
    throw new SkillError("not_found", wording, { path: skillDir });
  }
  const outDir = resolve(options.outDir ?? join(skillDir, "dist"));
  const source = openTarget(resolveTargets([skillDir], skillDir)[0] as Target);
  const bundle = join(outDir, basename(source.name), BUNDLE_FILE);
  const { name, files } = stageOrThrow(
    source,
    skillDir,
    source.hasBundle && isFile(bundle) ? diskFile(bundle) : undefined,
  );
  const top = options.rootName ?? name;
  assertPath(top);
  const zip = writeZip(top, files);
  const outFile = resolve(options.outFile ?? join(outDir, `${top}.zip`));
  if (options.outFile === undefined) assertReplaceable(outFile, zip);
  writeAtomic(outFile, zip);
  // The receipt lets the next run replace the zip, and keeps the zip out of the skill that it lies in.
  if (outFile.endsWith(".zip") && (options.outFile === undefined || isWithin(skillDir, outFile))) {
    writeReceipt(stemOf(outFile), { files: [], ...readReceipt(stemOf(outFile)), archive: sha256(zip) });
  }
  return { outFile, bytes: zip.length, entries: files.size };
}

const stemOf = (zipFile: string): string => zipFile.slice(0, -".zip".length);

function stageOrThrow(skill: Skill, folder: string, bundle: SkillFile | undefined): StagedSkill {
  const { parsed, findings } = readSkill(skill, join(folder, skill.manifest?.file ?? ENTRY_FILE));
  if (!parsed) throw errorOf(findings[0]);
  const { staged, problems } = stage(skill, bundle);
  if (staged) return staged;
  const problem = problems[0] as Diagnostic;
  throw errorOf({ ...problem, file: join(folder, problem.file) });
}

function assertReplaceable(outFile: string, zip: Uint8Array): void {
  const stats = lstatIfExists(outFile);
  if (!stats) return;
  const ours = [sha256(zip), readReceipt(stemOf(outFile))?.archive];
  if (stats.isFile() && ours.includes(sha256(readFileSync(outFile)))) return;
  throw new SkillError(
    "io_error",
    {
      en: `${outFile} was not written by skillz. Remove it, or name it as outFile.`,
      zh: `${outFile} 不是由 skillz 写入的。请删除它，或用 outFile 明确指定。`,
    },
    { path: outFile },
  );
}
