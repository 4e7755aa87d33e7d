import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, isFolder } from "../../core/disk.ts";
import { type SkillFile, textOf } from "../../core/files.ts";
import { compareText, relativePosix } from "../../core/paths.ts";
import type { Target } from "../../source/targets.ts";
import { MAX_TEST_FILE_BYTES, parseDataFile } from "./data-file.ts";
import { type EntryOrProblem, entriesOfEvals, isPromptEntry } from "./prompt-lists.ts";
import { listDataFiles, type TestFiles } from "./test-files.ts";

const DEDICATED_NAME = /trigger|quer(?:y|ies)/i;
const LABEL = /should[-_]?(?:not[-_]?)?(?:trigger|activate)|expect(?:ed)?_skill/i;
const OWNER_LABEL = /expect(?:ed)?_skill/;
/** As far as plugins/<plugin>/skills/<skill> lies below its repository. */
const LEVELS_ABOVE = 4;

/** A cheap test before parsing, so that a large or broken file about something else gives no error. */
function mayHold(label: RegExp, file: SkillFile): boolean {
  return file.size <= MAX_TEST_FILE_BYTES && label.test(textOf(file));
}

function read(path: string, file: SkillFile, dedicated: boolean): EntryOrProblem[] {
  // Labels cannot be found in a file that is not UTF-8, so it is parsed anyway, which reports its encoding.
  if (!dedicated && !mayHold(LABEL, file) && (file.size > MAX_TEST_FILE_BYTES || isUtf8(file.read()))) return [];
  const source = parseDataFile(path, file);
  return [...source.problems, ...entriesOfEvals(source, dedicated)];
}

/** From the files in a skill's own folder and evals/. */
export function readOwnEntries(files: TestFiles): EntryOrProblem[] {
  return [...files].flatMap(([path, file]) => {
    const dedicated = DEDICATED_NAME.test(basename(path));
    // Beside SKILL.md a file may be the skill's own data, so it counts only with a name such as trigger-evals.json.
    return path.includes("/") || (dedicated && /eval/i.test(path)) ? read(path, file, dedicated) : [];
  });
}

/** The files of a repository's evals/, by their absolute paths. */
interface EvalsFolder {
  /** By the skill that they, or their folder, are named after. */
  readonly named: ReadonlyMap<string, readonly [string, SkillFile][]>;
  /** What each file holds whose entries name their skills. Their `file` is absolute. */
  readonly shared: readonly EntryOrProblem[][];
}

function readEvalsFolder(evals: string): EvalsFolder {
  const named = new Map<string, [string, SkillFile][]>();
  if (!isFolder(evals)) return { named, shared: [] };
  const top = listDataFiles(evals, "");
  const below = readdirSync(evals)
    .sort(compareText)
    .flatMap((name) => (isFolder(join(evals, name)) ? listDataFiles(evals, `${name}/`) : []));
  for (const [path, file] of [...top, ...below]) {
    for (const name of new Set([dirname(path), basename(path).replace(/\..*/, "")])) {
      named.set(name, [...(named.get(name) ?? []), [join(evals, path), file]]);
    }
  }
  const shared = top.filter(([path, file]) => DEDICATED_NAME.test(path) && mayHold(OWNER_LABEL, file));
  return { named, shared: shared.map(([path, file]) => read(join(evals, path), file, true)) };
}

function* foldersAbove({ path, workspace }: Target): Generator<string> {
  for (const folder of [...ancestorsOf(path)].slice(0, LEVELS_ABOVE + 1)) {
    if (folder !== path) yield folder;
    if (folder === workspace || existsSync(join(folder, ".git"))) return;
  }
}

/** Gives the entries that a repository keeps for a skill outside its folder. One finder lists each folder once. */
export function repositoryEntriesFinder(): (target: Target, names: readonly string[]) => EntryOrProblem[] {
  const known = new Map<string, EvalsFolder>();
  return (target, names) =>
    [...foldersAbove(target)]
      .flatMap((folder) => [join(folder, "evals"), join(folder, "tests/evals")])
      .flatMap((evals) => {
        const folder = known.get(evals) ?? readEvalsFolder(evals);
        known.set(evals, folder);
        const named = names.flatMap((name) => folder.named.get(name) ?? []);
        const mentions = (found: EntryOrProblem): boolean => isPromptEntry(found) && names.includes(found.about ?? "");
        // A file that did not parse names no skill. It is kept, so that its error is reported.
        const shared = folder.shared.filter((all) => all.some(mentions) || !all.some(isPromptEntry));
        return [...named.flatMap(([path, file]) => read(path, file, false)), ...shared.flat()];
      })
      .map((found) => ({ ...found, file: relativePosix(target.path, found.file) }));
}
