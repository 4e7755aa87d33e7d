import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import { type Files, filesOf, type SkillFile } from "../core/files.ts";
import { writeZip, zipChunks } from "../core/zip.ts";
import { ENTRY_FILE } from "./manifest.ts";
import { isSkillFolderName, nameHint } from "./name.ts";
import { privateKeyProblems } from "./private-keys.ts";
import { withComposedBody } from "./sections.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "./shipping.ts";
import { errorToDiagnostic, type Skill } from "./skill.ts";

declare const staged: unique symbol;

/** Exactly what ships. Only `stage` makes one, and only this can be packed or installed. */
export interface StagedSkill {
  readonly [staged]: true;
  /** Safe as a folder's name. */
  readonly name: string;
  readonly files: Files;
}

export interface Staging {
  /** Undefined where `problems` says why the skill cannot ship. */
  readonly staged: StagedSkill | undefined;
  readonly problems: readonly Diagnostic[];
}

/** `bundle` is the built script of a skill that has sources. */
export function stage(skill: Skill, bundle?: SkillFile): Staging {
  const found = [...skill.problems, ...obstacles(skill, bundle), ...leakProblems(skill, bundle)];
  // Callers that can show one reason show the first.
  const problems = [...new Set(found)].sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  if (hasErrors(problems) || !skill.manifest) return { staged: undefined, problems };
  let files: Map<string, SkillFile>;
  try {
    files = new Map(withComposedBody(skill.files, skill.manifest));
  } catch (error) {
    return { staged: undefined, problems: [...problems, errorToDiagnostic(toSkillzError(error), skill.manifest.file)] };
  }
  // Hosts look for this spelling only.
  const entry = files.get(skill.manifest.file);
  files.delete(skill.manifest.file);
  if (entry) files.set(ENTRY_FILE, entry);
  if (bundle) files.set(BUNDLE_FILE, bundle);
  return { staged: { name: skill.name, files: filesOf(files) } as StagedSkill, problems };
}

/**
 * Why not even an unfinished copy of the skill may be kept or handed on: it holds a private key, or its SKILL.md is
 * a link to a file outside. Reads every file.
 */
export function leakProblems({ files, problems }: Skill, bundle?: SkillFile): Diagnostic[] {
  const linkedFromOutside = problems.filter(({ rule, file }) => rule === "symlink-outside" && files.has(file));
  return [...linkedFromOutside, ...privateKeyProblems(bundle ? new Map(files).set(BUNDLE_FILE, bundle) : files)];
}

export function zipChunksOf({ name, files }: StagedSkill): Generator<Uint8Array> {
  return zipChunks(name, files);
}

/** The whole zip in memory. Prefer `zipChunksOf` where a skill may be large. */
export function zipOf({ name, files }: StagedSkill): Uint8Array {
  return writeZip(name, files);
}

function* obstacles(skill: Skill, bundle: SkillFile | undefined): Generator<Diagnostic> {
  const { name } = skill;
  if (!isSkillFolderName(name)) {
    yield {
      rule: "name-invalid",
      severity: "error",
      file: skill.manifest?.file ?? ENTRY_FILE,
      message: { en: `"${name}" cannot be the name of a folder.`, zh: `“${name}”不能用作文件夹名。` },
      hint: nameHint(name),
    };
  }
  if (skill.hasBundle && !bundle) {
    yield {
      rule: "bundle-needed",
      severity: "error",
      file: BUNDLE_SOURCE,
      message: { en: "The skill's script has to be bundled first.", zh: "该技能的脚本需要先打包。" },
      hint: { en: "Run skillz build, and use its output.", zh: "请运行 skillz build，并使用其产物。" },
    };
  }
  if (skill.hasBundle && skill.files.has(BUNDLE_FILE)) {
    yield {
      rule: "bundle-conflict",
      severity: "error",
      file: BUNDLE_FILE,
      message: {
        en: `The bundle of ${BUNDLE_SOURCE} would take the place of this file.`,
        zh: `${BUNDLE_SOURCE} 的打包产物会占用此文件的位置。`,
      },
      hint: { en: "Rename the file, or remove it.", zh: "请重命名或删除该文件。" },
    };
  }
}
