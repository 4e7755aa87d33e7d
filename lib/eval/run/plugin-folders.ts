// Finds the cases of `claude plugin eval`.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { isFolder } from "../../core/disk.ts";
import type { Files } from "../../core/files.ts";
import { readFolder } from "../../core/folder.ts";
import { compareText } from "../../core/paths.ts";
import { neverContent } from "../../skill/shipping.ts";

/** How deep below evals/ a case may lie. */
const MAX_DEPTH = 3;
const NO_CASES = /^(?:\..*|results|mocks|files|node_modules)$/;

export interface CaseFolder {
  /** From the skill. */
  readonly path: string;
  readonly files: Files;
  /** Whether it, or its suite, has stand-ins for MCP servers. */
  readonly hasMocks: boolean;
}

/** The cases at or below `path`, which starts at the skill's folder. Links are not followed. */
export function listCaseFolders(skill: string, path: string, depth = 0, suiteHasMocks = false): CaseFolder[] {
  const folder = join(skill, path);
  if (!isFolder(folder)) return [];
  const has = (name: string): boolean => existsSync(join(folder, name));
  const hasMocks = suiteHasMocks || has("mocks");
  // Other harnesses have a prompt.md too, but no graders.
  if (has("case.yaml") || (has("prompt.md") && has("graders"))) {
    const { files } = readFolder(folder, { skip: (name, { target }) => !!target || !!neverContent(basename(name)) });
    return [{ path, files, hasMocks }];
  }
  if (depth === MAX_DEPTH) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NO_CASES.test(entry.name))
    .map(({ name }) => name)
    .sort(compareText)
    .flatMap((name) => listCaseFolders(skill, posix.join(path, name), depth + 1, hasMocks));
}
