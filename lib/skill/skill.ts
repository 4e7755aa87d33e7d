import type { Diagnostic } from "../core/diagnostic.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import type { Files, SkillFile } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { ENTRY_FILE, entryNameIn, type Manifest, parseManifest } from "./manifest.ts";
import { NOTHING_OUTSIDE, type Outside } from "./outside.ts";
import { BUNDLE_SOURCE, type LeftOut } from "./shipping.ts";

/** Files, parsed. Making one never throws: problems travel with the value. */
export interface Skill {
  /** The frontmatter's name, else the folder's. */
  readonly name: string;
  /** The name of the folder that holds it, or of an archive's top folder. */
  readonly folderName: string;
  /** Where in its archive it lies, with a final slash. */
  readonly archiveFolder?: string;
  /** The files that ship as they are. The bundle is not among them until the skill is staged. */
  readonly files: Files;
  /** Undefined where there is no entry file, or it could not be read. */
  readonly manifest: Manifest | undefined;
  readonly leftOut: readonly LeftOut[];
  /** Of reading the files. The manifest carries its own. */
  readonly problems: readonly Diagnostic[];
  readonly hasBundle: boolean;
  /** The bundle's src/main.ts. It does not ship, but lint reads it. */
  readonly bundleSource?: SkillFile | undefined;
  /** The real paths that its links lead to. */
  readonly linkTargets: readonly string[];
  /** Folders that hold nothing at all, where the skill was read from a disk. */
  readonly emptyFolders?: readonly string[] | undefined;
  readonly outside: Outside;
}

/** What a skill's files cannot tell: where they came from, and what was met on the way. See `Skill` for each. */
export interface Origin {
  readonly folderName: string;
  readonly leftOut?: readonly LeftOut[];
  readonly problems?: readonly Diagnostic[];
  readonly hasBundle?: boolean;
  readonly bundleSource?: SkillFile | undefined;
  readonly linkTargets?: readonly string[];
  readonly emptyFolders?: readonly string[] | undefined;
  readonly outside?: Outside;
}

export function skillOf(files: Files, origin: Origin): Skill {
  const entry = readEntry(files);
  const manifest = "rule" in entry ? undefined : entry;
  const problems = [...(origin.problems ?? []), ...("rule" in entry ? [entry] : [])];
  const name = manifest?.name ?? origin.folderName;
  return {
    leftOut: [],
    hasBundle: false,
    linkTargets: [],
    outside: NOTHING_OUTSIDE,
    ...origin,
    files,
    manifest,
    name,
    problems,
  };
}

/** A file that a finding can point into. */
export function fileAt({ files, bundleSource }: Skill, path: string): SkillFile | undefined {
  return files.get(path) ?? (path === BUNDLE_SOURCE ? bundleSource : undefined);
}

/** Stands for a skill that could not be opened, so that it is reported like any other and stops none. */
export function unreadableSkill(folderName: string, error: unknown): Skill {
  return { ...skillOf(new Map(), { folderName }), problems: [errorToDiagnostic(toSkillzError(error))] };
}

export function errorToDiagnostic(error: SkillzError, file = "."): Diagnostic {
  const rule = error.code === "limit_exceeded" ? "limit" : "unreadable";
  return { rule, severity: "error", message: error.wording, hint: error.hint, file };
}

function readEntry(files: Files): Manifest | Diagnostic {
  const path = files.has(ENTRY_FILE) ? ENTRY_FILE : entryNameIn([...files.keys()]);
  const file = path && files.get(path);
  if (!file) {
    return {
      rule: "entry-missing",
      severity: "error",
      file: ENTRY_FILE,
      message: { en: "The skill has no SKILL.md.", zh: "技能缺少 SKILL.md。" },
      hint: { en: "Add one, with a name and a description.", zh: "请添加该文件，并写上 name 和 description。" },
    };
  }
  if (file.size > LIMITS.entryBytes) {
    const limit = `${LIMITS.entryBytes / 2 ** 20} MiB`;
    return {
      rule: "limit",
      severity: "error",
      file: path,
      message: { en: `${path} is over the limit of ${limit}.`, zh: `${path} 超过了 ${limit} 的上限。` },
      hint: { en: "Move long material into references/.", zh: "请把长篇内容移到 references/ 中。" },
    };
  }
  try {
    return parseManifest(file.read(), path);
  } catch (error) {
    return errorToDiagnostic(toSkillzError(error), path);
  }
}
