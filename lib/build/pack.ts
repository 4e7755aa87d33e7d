import { join } from "node:path";
import { hasErrors } from "../core/diagnostic.ts";
import { isFolder, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { type Files, sha256 } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { parentsOf, pathProblem } from "../core/paths.ts";
import { lintEssentials } from "../lint/lint.ts";
import { wasInterrupted } from "../place/output.ts";
import { readReceipt } from "../place/receipt.ts";
import { ENTRY_FILE, isEntryName } from "../skill/manifest.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import type { Skill } from "../skill/skill.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";
import { readSkillFolder } from "../source/read-folder.ts";
import type { Target } from "../source/targets.ts";
import { buildSkill } from "./build.ts";
import { distOf } from "./destination.ts";

export interface Packable {
  readonly staged: StagedSkill;
  /** Whether a build would now give something else. */
  readonly outdated: boolean;
}

/** Reads the output that an earlier build left in `out`, else in dist/. Throws where it is missing, incomplete or damaged. */
export async function readOutput(target: Target, source: Skill, out: string | undefined): Promise<Packable> {
  const places = [...(out === undefined ? [] : [out]), distOf(target)].map((place) => join(place, source.name));
  const folder = places.find(isFolder) ?? places[0] ?? "";
  if (pathProblem(source.name) || !isFolder(folder)) throw missingOutput(target, folder);
  if (wasInterrupted(resolveRealPath(folder)))
    throw incomplete(folder, { en: "its last build did not finish", zh: "上一次构建没有完成" });
  const written = new Map(readReceipt(resolveRealPath(folder))?.files.map((file) => [file.path, file.sha256]));
  const included = new Set([...written.keys()].flatMap((path) => [path, ...parentsOf(path)]));
  const built = readSkillFolder(folder, { override: (path) => (included.has(path) ? "include" : undefined) });

  const ofSource = [...source.files.keys()].filter((path) => !isEntryName(path));
  const expected = [
    ENTRY_FILE,
    ...(source.hasBundle ? [BUNDLE_FILE] : []),
    ...(written.size > 0 ? written.keys() : ofSource),
  ];
  const missing = expected.find((path) => !built.files.has(path));
  if (missing !== undefined) throw incomplete(folder, { en: `${missing} is missing`, zh: `缺少 ${missing}` });
  const bundle = source.hasBundle ? built.files.get(BUNDLE_FILE) : undefined;
  if (
    bundle &&
    (bundle.size === 0 || (written.has(BUNDLE_FILE) && written.get(BUNDLE_FILE) !== sha256(bundle.read())))
  ) {
    throw incomplete(folder, { en: `${BUNDLE_FILE} is not as it was built`, zh: `${BUNDLE_FILE} 与构建时不一致` });
  }
  const { staged, problems } = stage(built);
  const diagnostics = [...problems, ...lintEssentials(built, target.config.lint)];
  if (!staged || hasErrors(diagnostics)) {
    const { en = "", zh = "" } = diagnostics[0]?.message ?? {};
    throw incomplete(folder, { en: en.replace(/\.$/, ""), zh: zh.replace(/。$/, "") });
  }
  return { staged, outdated: await isOutdated(target, staged.files) };
}

async function isOutdated(target: Target, files: Files): Promise<boolean> {
  for (const minify of [false, true]) {
    const { staged } = await buildSkill(target, { lint: false, minify });
    const isSame = ([path, file]: [string, { read(): Uint8Array }]): boolean =>
      sha256(file.read()) === sha256(files.get(path)?.read() ?? "-");
    if (staged && [...staged.files].every(isSame)) return false;
  }
  return true;
}

function missingOutput({ kind, path }: Target, folder: string): SkillzError {
  if (kind === "folder" && !readReceipt(resolveRealPath(path))) {
    return refusal("output_missing", { en: `${folder} has not been built.`, zh: `${folder} 尚未构建。` });
  }
  return new SkillzError(
    "output_missing",
    { en: `${path} is itself the output of a build.`, zh: `${path} 本身就是构建产物。` },
    { hint: { en: "Name the skill that it was built from.", zh: "请指定它的源技能。" } },
  );
}

function incomplete(folder: string, { en, zh }: Message): SkillzError {
  return refusal("output_incomplete", {
    en: `${folder} is not a whole skill: ${en}.`,
    zh: `${folder} 不是完整的技能：${zh}。`,
  });
}

function refusal(code: string, wording: Message): SkillzError {
  return new SkillzError(code, wording, { hint: { en: "Run skillz build first.", zh: "请先运行 skillz build。" } });
}
