import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { TEMPLATES } from "skillz:templates";
import { isFile, isFolder, lstatIfExists, realPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import type { Locale, Message } from "../core/locale.ts";
import type { Lock } from "../place/lock.ts";
import { createFiles, planMerge } from "../place/merge.ts";
import { applyMoves, withWriter } from "../place/moves.ts";
import { nameHint, nameProblem, toValidName } from "../skill/name.ts";
import { neverContent } from "../skill/shipping.ts";
import { PUBLISHED_FOLDER } from "../source/published-record.ts";
import { findWorkspace, SKILLS_FOLDER } from "../source/workspace.ts";
import { isRepository, planAdoption } from "./adopt.ts";
import { render } from "./render.ts";

export interface Scaffolded {
  readonly name: string;
  readonly folder: string;
  readonly files: readonly string[];
}

export interface ScaffoldedWorkspace extends Scaffolded {
  /** Whether the folder was a repository with files of its own. */
  readonly isAdopted: boolean;
  /** Those of `files` that existed, and got more lines. */
  readonly extended: readonly string[];
  readonly advice: readonly Message[];
}

/** The folder in templates/ that a skill is made from. `script` is TypeScript. */
type TemplateKind = "script" | "prose" | "python";

export interface ScaffoldedSkill extends Scaffolded {
  readonly kind: TemplateKind;
  readonly isInWorkspace: boolean;
}

interface ScaffoldOptions {
  readonly locale: Locale;
  /** That of lib/build, which may not be imported from here. */
  refreshEditorTypes(workspaces: readonly (string | undefined)[]): Promise<void>;
}

/** What a folder may hold and still count as empty, beside files such as .DS_Store. The templates write none of these. */
const HARMLESS = /^(?:\.git|\.idea|\.vscode|licen[cs]e(?:\.\w+)?)$/i;

/** Editors with the YAML language server then check and complete the file. */
const TEST_SCHEMA_LINE = "# yaml-language-server: $schema=../../../.skillz/types/skill-test.schema.json\n";

/** In a repository that has files already, it adds only what is missing. */
export async function scaffoldWorkspace(
  folder: string,
  options: ScaffoldOptions & { name: string | undefined },
): Promise<ScaffoldedWorkspace> {
  const name = checkName(options.name ?? toValidName(basename(folder)) ?? "my-skills");
  const templates = render(TEMPLATES, ["workspace"], { name, locale: options.locale });
  const isAdopted = isFolder(folder) && findInTheWay(folder) !== undefined && isRepository(folder);
  const { files, extended, advice } = isAdopted
    ? planAdoption(folder, templates)
    : { files: templates, extended: [], advice: [] };
  if (isAdopted) {
    withWriter([realPath(folder)], undefined, (writer) => {
      const request = { files, ours: extended, remove: [], isSource: true };
      applyMoves(writer, planMerge(writer, writer.locks[0] as Lock, request).moves);
    });
  } else {
    assertEmpty(folder, {
      en: "Name a new folder: skillz init my-skills. To use this one, run git init first.",
      zh: "请指定一个新文件夹：skillz init my-skills。如需使用该文件夹，请先运行 git init。",
    });
    createFiles(folder, files);
  }
  await options.refreshEditorTypes([folder]);
  return { name, folder, files: [...files.keys()], isAdopted, extended: extended.map(({ path }) => path), advice };
}

/** In the workspace around `cwd`. Only a TypeScript skill needs one: the others go into skills/, or else into `cwd`. */
export async function scaffoldSkill(
  cwd: string,
  options: ScaffoldOptions & { name: string; prose: boolean; python: boolean },
): Promise<ScaffoldedSkill> {
  const { locale } = options;
  const name = checkName(options.name);
  const workspace = findWorkspace(cwd);
  const hasSkillsFolder = isFolder(join(cwd, PUBLISHED_FOLDER));
  const kind = chooseKind(options, workspace !== undefined, hasSkillsFolder);
  const plainParent = hasSkillsFolder ? join(cwd, PUBLISHED_FOLDER) : cwd;
  const folder = join(workspace === undefined ? plainParent : join(workspace, SKILLS_FOLDER), name);
  assertEmpty(folder, { en: "Choose another name.", zh: "请换一个名称。" });
  // @skills/shared is taken, and no skill's name holds a dot.
  const values = {
    name,
    locale,
    package: name === "shared" ? "shared.skill" : name,
    testSchema: workspace === undefined ? "" : TEST_SCHEMA_LINE,
  };
  const files = new Map(render(TEMPLATES, ["common", kind], values));
  if (!isFile(join(workspace ?? cwd, "tsconfig.json"))) files.delete("tsconfig.json");
  createFiles(folder, files);
  await options.refreshEditorTypes([workspace]);
  return { name, folder, files: [...files.keys()], kind, isInWorkspace: workspace !== undefined };
}

function chooseKind(
  { prose, python }: { prose: boolean; python: boolean },
  isInWorkspace: boolean,
  hasSkillsFolder: boolean,
): TemplateKind {
  if (prose && python) {
    throw new UsageError("bad_usage", {
      en: "--prose and --python do not go together.",
      zh: "--prose 和 --python 不能同时使用。",
    });
  }
  if (python) return "python";
  if (isInWorkspace) return prose ? "prose" : "script";
  // A repository of plain skills gets another like them.
  if (prose || hasSkillsFolder) return "prose";
  throw new UsageError(
    "no_workspace",
    { en: "This folder is not in a workspace.", zh: "当前文件夹不在工作区中。" },
    {
      hint: {
        en: "Make one with skillz init, or add --prose or --python for a plain skill folder here.",
        zh: "请先运行 skillz init，或加上 --prose 或 --python 在此处创建普通的技能文件夹。",
      },
    },
  );
}

function checkName(name: string): string {
  const problem = nameProblem(name);
  if (!problem) return name;
  const wording = {
    en: `"${name}" is not a valid name: ${problem.en}.`,
    zh: `“${name}”不是有效的名称：${problem.zh}。`,
  };
  throw new UsageError("bad_name", wording, { hint: nameHint(name) });
}

const findInTheWay = (folder: string): string | undefined =>
  readdirSync(folder).find((name) => !HARMLESS.test(name) && neverContent(name) !== "litter");

function assertEmpty(folder: string, hint: Message): void {
  if (!lstatIfExists(folder)) return;
  const inTheWay = isFolder(folder) && findInTheWay(folder);
  if (inTheWay === undefined) return;
  const wording = inTheWay
    ? {
        en: `${folder} already exists and is not empty: it holds ${inTheWay}.`,
        zh: `${folder} 已存在且不是空的，其中有 ${inTheWay}。`,
      }
    : { en: `${folder} already exists, and is not a folder.`, zh: `${folder} 已存在，且不是文件夹。` };
  throw new SkillzError("not_empty", wording, { hint });
}
