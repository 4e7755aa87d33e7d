import { TEMPORARY_SUFFIX } from "../core/disk.ts";
import { type SkillFile, sha256, textOf } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { foldersAbove, nameOf } from "../core/paths.ts";
import { isCredentialFile, isCredentialFolder, isPrivateName } from "./credential-files.ts";

export const BUNDLE_SOURCE = "src/main.ts";
export const BUNDLE_FILE = "scripts/main.mjs";

/** Why a path is not content. */
export const LEFT_OUT_REASONS = {
  source: { en: "bundle sources", zh: "打包源码" },
  project: { en: "project files", zh: "工程文件" },
  test: { en: "tests and evals", zh: "测试与评测文件" },
  private: { en: "may hold secrets", zh: "可能含有机密" },
  tooling: { en: "version control and installed packages", zh: "版本控制目录和已安装的依赖" },
  store: { en: "a skillz store", zh: "skillz 存储库" },
  litter: { en: "system files and placeholders", zh: "系统杂项和占位文件" },
  output: { en: "build output", zh: "构建产物" },
  excluded: { en: "excluded in .skillkitrc.json", zh: "已在 .skillkitrc.json 中排除" },
  name: { en: "names that are not UTF-8", zh: "文件名不是 UTF-8" },
  loop: { en: "links that lead in a circle", zh: "形成循环的链接" },
} as const satisfies Record<string, Message>;

export type LeftOutReason = keyof typeof LEFT_OUT_REASONS;

export interface LeftOut {
  /** A folder stands for all that it holds, and ends in a slash. */
  readonly path: string;
  readonly reason: LeftOutReason;
}

const TOOLING = /^(?:\.git|\.hg|\.svn|node_modules|\.venv|\.skillz)$/i;
const SYSTEM_FILE =
  /^(?:\.DS_Store|\._.*|__MACOSX|\.Spotlight-V100|\.Trashes|Icon\r|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.gitkeep|\.keep|__pycache__|\.(?:pytest|mypy|ruff)_cache|.*\.pyc|\..*\.sw[op]|\.#.*|.*~|.*:Zone\.Identifier)$/i;

/** What is never a skill's content, wherever it lies and whoever asks. Judges one file or folder name. */
export function neverContent(name: string): LeftOutReason | undefined {
  if (isPrivateName(name)) return "private";
  if (TOOLING.test(name)) return "tooling";
  return SYSTEM_FILE.test(name) || name.endsWith(TEMPORARY_SUFFIX) ? "litter" : undefined;
}

const TOOL_FOLDER = /^(?:\.tox|\.nox|\.direnv|\.pixi|\.terraform|\.pnpm-store|\.jj|\.bzr|\.ipynb_checkpoints)$/i;
/** What venv and uv, conda, npm, pnpm, Yarn and the caches of Cargo and others put at the top of their folder. */
const TOOL_MARKERS = new Set([
  "pyvenv.cfg",
  "conda-meta",
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-integrity",
  "CACHEDIR.TAG",
]);

/** A file or folder, as far as the policy looks at it. Both functions are called only where a name does not decide. */
export interface ShippingCandidate {
  readonly isFolder: boolean;
  /** The names in a folder. */
  readonly listNames?: () => readonly string[];
  readonly openFile?: () => SkillFile | undefined;
}

/** What is never content, by its name or by what it is. Its parents have already been judged. */
export function withheldReason(path: string, candidate: ShippingCandidate): LeftOutReason | undefined {
  return neverContent(nameOf(path)) ?? contentsReason(path, candidate);
}

/** The part of `withheldReason` that needs more than a name: credential files, and the folders of tools. */
export function contentsReason(path: string, candidate: ShippingCandidate): LeftOutReason | undefined {
  if (!candidate.isFolder) return isCredentialFile(path, () => candidate.openFile?.()) ? "private" : undefined;
  if (isCredentialFolder(path)) return "private";
  return isToolFolder(nameOf(path), candidate) ? "tooling" : undefined;
}

/** Whether a folder is a tool's environment or cache, by its name or by what lies at its top. */
export function isToolFolder(name: string, folder: Pick<ShippingCandidate, "listNames">): boolean {
  return TOOL_FOLDER.test(name) || (folder.listNames?.().some((inner) => TOOL_MARKERS.has(inner)) ?? false);
}

const REPOSITORY_FILE =
  /^(?:\.gitignore|\.gitattributes|\.editorconfig|\.skillkitrc\.json|skillz\.accepted\.json|\.idea|\.vscode)$/;
const BUNDLE_PROJECT_FILE =
  /^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|[tj]sconfig(?:\..+)?\.json|.*\.tsbuildinfo|biome\.jsonc?|\.(?:eslint|prettier)rc.*|(?:eslint|prettier|vitest)\.config\..+|\.nvmrc|\.turbo|coverage)$/;
const EVAL_FILE = /^(?:skill\.test\.ya?ml|eval_queries\.json|trigger[-_]evals?\.json)$/i;
const TEST_FILE = /\.(?:test|spec)\.(?:[cm]?[jt]sx?|sh)$|^test_.*\.py$|_test\.py$/;
const TEST_FOLDER = /^(?:tests?|__tests__)$/;
// Elsewhere, as in assets/ or examples/, a test is something that the skill shows or hands out.
const CODE_FOLDER = /^(?:(?:scripts|src|lib|bin|tools)\/(?!.*\b(?:templates?|examples?|assets)\/)|[^/]+$)/;

/** Why the entry at `path` does not ship, if it does not. Its parents have already been judged. */
export function leftOutReason(path: string, isFolder: boolean, hasBundle: boolean): LeftOutReason | undefined {
  return withheldReason(path, { isFolder }) ?? developmentReason(path, isFolder, hasBundle);
}

/** What serves the skill's author, and not the agent. Its parents have already been judged. */
export function developmentReason(path: string, isFolder: boolean, hasBundle: boolean): LeftOutReason | undefined {
  const name = nameOf(path);
  if (name === path) {
    if (hasBundle && name === "src") return "source";
    if (hasBundle && name === "dist") return "output";
    if (REPOSITORY_FILE.test(name) || (hasBundle && BUNDLE_PROJECT_FILE.test(name))) return "project";
    if (isFolder ? name === "evals" : EVAL_FILE.test(name)) return "test";
  }
  return (isFolder ? TEST_FOLDER : TEST_FILE).test(name) && CODE_FOLDER.test(path) ? "test" : undefined;
}

/** An empty file whose job is to keep its folder in Git. */
export const isFolderKeeper = (path: string): boolean => /(?:^|\/)\.(?:git)?keep$/i.test(path);

/** Of `keepers`, those without which a folder would vanish, because none of `shipped` lies in it. */
export function neededKeepers(keepers: readonly string[], shipped: Iterable<string>): string[] {
  if (keepers.length === 0) return [];
  const filled = foldersAbove(shipped);
  return keepers.filter((path) => path.includes("/") && !filled.has(path.slice(0, path.lastIndexOf("/"))));
}

// The READMEs that skill-kits puts in a new skill's empty folders, in its two languages.
const PLACEHOLDER_DIGESTS = new Set(["e7e677e8dd7d2ad5", "d1f3617c0252a52d", "a618670ea40deaed", "4b8ef43c767a4b72"]);

export function isUntouchedPlaceholder(path: string, file: SkillFile): boolean {
  if (!/^(?:references|assets)\/README\.md$/.test(path) || file.size > 512) return false;
  return PLACEHOLDER_DIGESTS.has(sha256(textOf(file).replaceAll("\r\n", "\n")).slice(0, 16));
}
