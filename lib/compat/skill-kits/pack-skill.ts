import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { isFile, isFolder } from "../../core/disk.ts";
import { systemCode } from "../../core/errors.ts";
import { assertPath } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { isWithin } from "../../core/paths.ts";
import { replacedFolder } from "../../core/platform.ts";
import { zipChunks } from "../../core/zip.ts";
import { writeNamedFile, writeOutput } from "../../place/output.ts";
import { ENTRY_FILE, entryNameIn } from "../../skill/manifest.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import type { Skill } from "../../skill/skill.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import { bundleAndStage, NO_BUNDLE } from "../../source/bundle-and-stage.ts";
import { openTarget } from "../../source/open.ts";
import { findLastBuild } from "../../source/output-folders.ts";
import { findTargets, type Target } from "../../source/targets.ts";
import { SkillError } from "../clarvis/errors.ts";
import { errorOf } from "../clarvis/findings.ts";
import { readOrThrow } from "../clarvis/parse.ts";

export interface PackOptions {
  skillDir: string;
  /** Where the build's output lies, and where the zip goes: `<skillDir>/dist` by default. */
  outDir?: string | undefined;
  /** `<outDir>/<name>.zip` by default. A file that is named here is replaced, after a copy of it is saved. */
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
  const target = findTargets([skillDir], skillDir).targets[0] as Target;
  const { name, files } = await stageOrThrow(target, (skill) =>
    options.outDir === undefined
      ? findLastBuild(target, basename(skill.name), process.env)
      : join(outDir, basename(skill.name)),
  );
  const top = options.rootName ?? name;
  assertPath(top);
  const zip = (): Iterable<Uint8Array> => zipChunks(top, files);
  const outFile = resolve(options.outFile ?? join(outDir, `${top}.zip`));
  writeZipFile(outFile, zip, { isNamed: options.outFile !== undefined, isInSkill: isWithin(skillDir, outFile) });
  return { outFile, bytes: statSync(outFile).size, entries: files.size };
}

async function stageOrThrow(target: Target, lastBuild: (skill: Skill) => string): Promise<StagedSkill> {
  const skill = openTarget(target);
  readOrThrow(skill, join(target.path, skill.manifest?.file ?? ENTRY_FILE));
  const { staged, problems } = await bundleAndStage(target, skill, () => {
    const script = join(lastBuild(skill), BUNDLE_FILE);
    return { ...NO_BUNDLE, script: isFile(script) ? diskFile(script) : undefined };
  });
  if (staged) return staged;
  const problem = problems[0] as Diagnostic;
  throw errorOf({ ...problem, file: join(target.path, problem.file) });
}

function writeZipFile(
  path: string,
  zip: () => Iterable<Uint8Array>,
  { isNamed, isInSkill }: { isNamed: boolean; isInSkill: boolean },
): void {
  const keepIn = replacedFolder(process.env);
  try {
    // The receipt lets the next run replace the zip, and keeps the zip out of the skill that it lies in.
    if (isNamed && !(isInSkill && path.endsWith(".zip"))) writeNamedFile(path, zip, keepIn);
    else writeOutput({ name: basename(path, ".zip"), archive: zip }, dirname(path), isNamed ? keepIn : undefined);
  } catch (error) {
    if (isNamed || !["destination_foreign", "destination_edited"].includes(systemCode(error) ?? "")) throw error;
    const wording = {
      en: `${path} was not written by skillz. Remove it, or name it as outFile.`,
      zh: `${path} 不是由 skillz 写入的。请删除它，或用 outFile 明确指定。`,
    };
    throw new SkillError("io_error", wording, { path });
  }
}
