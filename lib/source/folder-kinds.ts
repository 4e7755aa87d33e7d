// What a folder's name says of the skills below it.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Files } from "../core/files.ts";
import { PLUGIN_FORMATS } from "../plugins/formats.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { WalkedFolder } from "./walk.ts";

/** Names that only test data has. */
const FIXTURE_FOLDER =
  /^(?:__(?:fixtures?|tests?|mocks?|snapshots?)__|[._]?(?:test[-_]?)?fixtures?|test[-_]?(?:data|cases))$/i;
/** Names that a category of skills may have as well, as in skills/evals/llm-judge. */
const TEST_FOLDER = /^(?:tests?|specs?|e2e|evals?|(?:unit|integration|e2e)[-_]tests?)$/i;

/** In a folder of templates, a skill of such a name is a blank to be filled in. */
const BLANK_SKILL =
  /^(?:(?:example|sample|my|your|new)[-_]skill(?:[-_]name)?|skill[-_](?:name|template|skeleton)|.*[{[<].*)$/i;

const PLUGIN_MANIFESTS = Object.values(PLUGIN_FORMATS).map(({ manifest }) => manifest);

/**
 * Whether a skill below `root` is test data. Its own name decides nothing, since a skill may be called `test`, and so
 * may a plugin. Nothing is test data where the search began in a test folder: the user named it.
 */
export function isFixture(root: string, { route, outer }: Pick<WalkedFolder, "route" | "outer">): boolean {
  const rootName = basename(root);
  if (FIXTURE_FOLDER.test(rootName) || TEST_FOLDER.test(rootName)) return false;
  // In a repository that is sorted by category, evals/judge is a skill about evals.
  if (!outer && route.length === 2 && /^evals?$/i.test(route[0] ?? "")) return false;
  if (route.some((name) => /^_?templates?$/i.test(name)) && BLANK_SKILL.test(route.at(-1) ?? ""))
    return route.length > 1;
  const isPlugin = (depth: number): boolean =>
    (route[depth - 1] ?? rootName).toLowerCase() === "plugins" ||
    PLUGIN_MANIFESTS.some((manifest) => existsSync(join(root, ...route.slice(0, depth + 1), manifest)));
  let amongSkills = rootName.toLowerCase() === "skills";
  for (const [depth, name] of route.slice(0, -1).entries()) {
    if (FIXTURE_FOLDER.test(name) || (TEST_FOLDER.test(name) && !amongSkills && !isPlugin(depth))) return true;
    amongSkills ||= /skills$/i.test(name);
  }
  return false;
}

const SAMPLE_FOLDER = /(?:^|\/)(?:assets|templates?|examples?|samples?|fixtures|boilerplate|starters?|vendor)\//i;

/** Whether a file is something that the skill shows or hands out. Its links and imports hold in another place. */
export const isSample = (path: string): boolean => SAMPLE_FOLDER.test(path) || /template|example/i.test(path);

/** Whether a SKILL.md at or below this path in a skill is only content of that skill. A folder ends in a slash. */
export const isOnlyContent = (path: string): boolean => isSample(path) || /^references?\//.test(path);

/** The folders of the skills among a skill's files, each with its slash. */
export function nestedSkillsIn(files: Files): string[] {
  return [...files.keys()]
    .filter((path) => path.endsWith(`/${ENTRY_FILE}`) && !isOnlyContent(path))
    .map((path) => path.slice(0, -ENTRY_FILE.length));
}
