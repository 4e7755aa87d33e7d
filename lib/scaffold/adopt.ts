// How a workspace's files join a repository that has its own. Only two lists of patterns are ever edited. The files
// that decide how the project is installed and compiled stay as they are, and the author is told what to add.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { isFolder, lstatIfExists, readTextIfExists } from "../core/disk.ts";
import { type Files, fileOf, filesOf, type SkillFile, sha256 } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import type { WrittenFile } from "../place/receipt.ts";
import { PUBLISHED_FOLDER } from "../source/published-record.ts";
import { SHARED_FOLDER, SKILLS_FOLDER } from "../source/workspace.ts";

export interface Adoption {
  /** The new files, and the extended ones. */
  readonly files: Files;
  /** The files that get more lines, as they are now. */
  readonly extended: readonly WrittenFile[];
  /** What only the author can add. */
  readonly advice: readonly Message[];
}

const REPOSITORY_SIGNS = [".git", ".hg", ".gitignore", "package.json", PUBLISHED_FOLDER, SKILLS_FOLDER];

export const isRepository = (folder: string): boolean =>
  REPOSITORY_SIGNS.some((name) => lstatIfExists(join(folder, name)));

/** Each pattern that has to be ignored, with a path that shows whether it is. */
const IGNORED = {
  node_modules: `${SKILLS_FOLDER}/x/node_modules/x`,
  [`${SKILLS_FOLDER}/*/dist`]: `${SKILLS_FOLDER}/x/dist/x`,
  ".skillz": ".skillz/types/x",
};

/** For the skills' folders only, so that no other file of the repository changes its line ends. */
const ATTRIBUTES = [SKILLS_FOLDER, SHARED_FOLDER, PUBLISHED_FOLDER].map((folder) => `/${folder}/** text=auto eol=lf`);

/** `templates` are the files of a new workspace. Writes nothing. */
export function planAdoption(folder: string, templates: Files): Adoption {
  const has = (path: string): boolean => lstatIfExists(join(folder, path)) !== undefined;
  const read = (path: string): string => readTextIfExists(join(folder, path));
  const names = readdirSync(folder).map((name) => name.toLowerCase());
  const isWanted = (path: string): boolean => {
    if (has(path) || names.includes(path.toLowerCase())) return false;
    if (path === "README.md") return !names.some((name) => /^readme(?:\.|$)/.test(name));
    if (path.startsWith(`${SHARED_FOLDER}/`)) return !has(SHARED_FOLDER);
    if (path.startsWith(`${SKILLS_FOLDER}/`)) return !isFolder(join(folder, SKILLS_FOLDER));
    // It would change how pnpm installs the project that is there.
    return path !== "pnpm-workspace.yaml" || !has("package.json");
  };
  const files = new Map<string, SkillFile>([...templates].filter(([path]) => isWanted(path)));
  const extended: WrittenFile[] = [];
  const advice: Message[] = [];

  function addLines(path: string, lines: readonly string[], place: "start" | "end"): void {
    if (lines.length === 0) return;
    const isPlainFile = lstatIfExists(join(folder, path))?.isFile() ?? true;
    const before = isPlainFile && has(path) ? readFileSync(join(folder, path)) : Buffer.alloc(0);
    if (!isPlainFile || before.includes(0)) {
      advice.push({ en: `Add to ${path}: ${lines.join(", ")}`, zh: `请在 ${path} 中添加：${lines.join("、")}` });
      return;
    }
    files.set(path, fileOf(withLines(before, lines, place)));
    if (has(path)) extended.push({ path, sha256: sha256(before), executable: false });
  }

  if (has(".gitignore")) {
    const rules = ignore().add(read(".gitignore"));
    const missing = Object.entries(IGNORED).flatMap(([pattern, example]) => (rules.ignores(example) ? [] : pattern));
    addLines(".gitignore", missing, "end");
  }
  const attributes = read(".gitattributes");
  const missing = ATTRIBUTES.filter((line) => !attributes.includes(line));
  // Later lines win, so the author's own rules keep their force.
  if (!/^\*\s.*\beol=lf\b/m.test(attributes)) addLines(".gitattributes", missing, "start");

  const packageList = has("pnpm-workspace.yaml") ? "pnpm-workspace.yaml" : "package.json";
  if (has(packageList) && !/packages\/(?:skills\/|\*\*)/.test(read(packageList))) {
    const key = packageList === "package.json" ? "workspaces" : "packages";
    advice.push({
      en: `To give a skill dependencies of its own, add "${SKILLS_FOLDER}/*" to "${key}" in ${packageList}. Those of the root work as they are.`,
      zh: `如需让技能拥有自己的依赖，请把 "${SKILLS_FOLDER}/*" 加入 ${packageList} 的 "${key}"。根目录的依赖可直接使用。`,
    });
  }
  if (has("tsconfig.json") && !read("tsconfig.json").includes(".skillz/types")) advice.push(TSCONFIG_ADVICE);
  return { files: filesOf(files), extended, advice };
}

const TSCONFIG_ADVICE: Message = {
  en: 'For your editor to know the types of skills, add "./.skillz/types" to "typeRoots" and "skillz" to "types" in tsconfig.json.',
  zh: '如需让编辑器识别技能的类型，请在 tsconfig.json 中把 "./.skillz/types" 加入 "typeRoots"，把 "skillz" 加入 "types"。',
};

/** Keeps every byte, and follows the file's line ends. */
function withLines(before: Buffer, lines: readonly string[], place: "start" | "end"): Buffer {
  const lineEnd = before.includes("\r\n") ? "\r\n" : "\n";
  const block = lines.join(lineEnd) + lineEnd;
  if (place === "end") {
    const isClosed = before.length === 0 || before.toString().endsWith("\n");
    return Buffer.concat([before, Buffer.from(isClosed ? block : lineEnd + block)]);
  }
  const start = before.toString().startsWith("\uFEFF") ? Buffer.byteLength("\uFEFF") : 0;
  return Buffer.concat([before.subarray(0, start), Buffer.from(block), before.subarray(start)]);
}
