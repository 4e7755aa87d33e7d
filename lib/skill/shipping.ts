import { TEMPORARY_SUFFIX } from "../core/disk.ts";
import { type SkillFile, sha256, textOf } from "../core/files.ts";
import type { Message } from "../core/locale.ts";

export const BUNDLE_SOURCE = "src/main.ts";
export const BUNDLE_FILE = "scripts/main.mjs";

/** Why a path is not content. */
export const LEFT_OUT_REASONS = {
  source: { en: "bundle sources", zh: "打包源码" },
  project: { en: "project files", zh: "工程文件" },
  test: { en: "tests and evals", zh: "测试与评测文件" },
  private: { en: "may hold secrets", zh: "可能含有机密" },
  tooling: { en: "version control and installed packages", zh: "版本控制目录和已安装的依赖" },
  litter: { en: "litter and placeholders", zh: "系统杂项和占位文件" },
  output: { en: "build output", zh: "构建产物" },
  excluded: { en: "excluded in .skillkitrc.json", zh: "已在 .skillkitrc.json 中排除" },
  loop: { en: "links that lead in a circle", zh: "形成循环的链接" },
} as const satisfies Record<string, Message>;

export type LeftOutReason = keyof typeof LEFT_OUT_REASONS;

export interface LeftOut {
  /** A folder stands for all that it holds, and ends in a slash. */
  readonly path: string;
  readonly reason: LeftOutReason;
}

const PRIVATE = /^(?:\.env.*|\.npmrc|\.netrc|\.pypirc)$/i;
const TOOLING = /^(?:\.git|\.hg|\.svn|node_modules|\.venv|\.skillz)$/i;
const LITTER =
  /^(?:\.DS_Store|\._.*|__MACOSX|\.Spotlight-V100|\.Trashes|Icon\r|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.gitkeep|\.keep|__pycache__|\.(?:pytest|mypy|ruff)_cache|.*\.pyc|\..*\.sw[op]|\.#.*|.*~|.*:Zone\.Identifier)$/i;

/** What is never a skill's content, wherever it lies and whoever asks. Judges one file or folder name. */
export function neverContent(name: string): LeftOutReason | undefined {
  if (PRIVATE.test(name)) return "private";
  if (TOOLING.test(name)) return "tooling";
  return LITTER.test(name) || name.endsWith(TEMPORARY_SUFFIX) ? "litter" : undefined;
}

const REPOSITORY_FILE = /^(?:\.gitignore|\.gitattributes|\.editorconfig|\.skillkitrc\.json|\.idea|\.vscode)$/;
const BUNDLE_PROJECT_FILE =
  /^(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|bunfig\.toml|[tj]sconfig(?:\..+)?\.json|.*\.tsbuildinfo|biome\.jsonc?|\.(?:eslint|prettier)rc.*|(?:eslint|prettier|vitest)\.config\..+|\.nvmrc|\.turbo|coverage)$/;
const EVAL_FILE = /^(?:skill\.test\.ya?ml|eval_queries\.json|trigger[-_]evals?\.json)$/i;
const TEST_FILE = /\.(?:test|spec)\.(?:[cm]?[jt]sx?|sh)$|^test_.*\.py$|_test\.py$/;
const TEST_FOLDER = /^(?:tests?|__tests__)$/;
// Elsewhere, as in assets/ or examples/, a test is something that the skill shows or hands out.
const CODE_FOLDER = /^(?:(?:scripts|src|lib|bin|tools)\/(?!.*\b(?:templates?|examples?|assets)\/)|[^/]+$)/;

/** Why the entry at `path` does not ship, if it does not. Its parents have already been judged. */
export function leftOutReason(path: string, isFolder: boolean, hasBundle: boolean): LeftOutReason | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const always = neverContent(name);
  if (always) return always;
  if (name === path) {
    if (hasBundle && name === "src") return "source";
    if (hasBundle && name === "dist") return "output";
    if (REPOSITORY_FILE.test(name) || (hasBundle && BUNDLE_PROJECT_FILE.test(name))) return "project";
    if (isFolder ? name === "evals" : EVAL_FILE.test(name)) return "test";
  }
  return (isFolder ? TEST_FOLDER : TEST_FILE).test(name) && CODE_FOLDER.test(path) ? "test" : undefined;
}

// The READMEs that skill-kits puts in a new skill's empty folders, in its two languages.
const PLACEHOLDER_DIGESTS = new Set(["e7e677e8dd7d2ad5", "d1f3617c0252a52d", "a618670ea40deaed", "4b8ef43c767a4b72"]);

export function isUntouchedPlaceholder(path: string, file: SkillFile): boolean {
  if (!/^(?:references|assets)\/README\.md$/.test(path) || file.size > 512) return false;
  return PLACEHOLDER_DIGESTS.has(sha256(textOf(file).replaceAll("\r\n", "\n")).slice(0, 16));
}
