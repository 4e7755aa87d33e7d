import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, isFolder } from "../../core/disk.ts";
import { type SkillFile, textOf } from "../../core/files.ts";
import { compareText, relativePosix } from "../../core/paths.ts";
import type { Target } from "../../source/targets.ts";
import { MAX_BYTES, readDataFile } from "./data-file.ts";
import { entriesOfEvals, type Found, isEntry } from "./prompt-lists.ts";
import { dataFilesIn, type TestFiles } from "./test-files.ts";

const DEDICATED_NAME = /trigger|quer(?:y|ies)/i;
const LABEL = /should[-_]?(?:not[-_]?)?(?:trigger|activate)|expect(?:ed)?_skill/i;
const OWNER_LABEL = /expect(?:ed)?_skill/;
/** As far as plugins/<plugin>/skills/<skill> lies below its repository. */
const LEVELS_ABOVE = 4;

/** Lets a file that is about something else be as large or as broken as it likes. */
function mayHold(label: RegExp, file: SkillFile): boolean {
  return file.size <= MAX_BYTES && label.test(textOf(file));
}

function read(path: string, file: SkillFile, dedicated: boolean): Found[] {
  // In another encoding no label can be seen, so the file is read for the sake of the error.
  if (!dedicated && !mayHold(LABEL, file) && (file.size > MAX_BYTES || isUtf8(file.read()))) return [];
  const source = readDataFile(path, file);
  return [...source.problems, ...entriesOfEvals(source, dedicated)];
}

/** From the files in a skill's own folder and evals/. */
export function ownEntries(files: TestFiles): Found[] {
  return [...files].flatMap(([path, file]) => {
    const dedicated = DEDICATED_NAME.test(basename(path));
    // A skill's own data may lie beside its SKILL.md, so there the name has to say both.
    return path.includes("/") || (dedicated && /eval/i.test(path)) ? read(path, file, dedicated) : [];
  });
}

/** The files of a repository's evals/, by their absolute paths. */
interface EvalsFolder {
  /** By the skill that they, or their folder, are named after. */
  readonly named: ReadonlyMap<string, readonly [string, SkillFile][]>;
  /** What each file holds whose entries name their skills. Their `file` is absolute. */
  readonly shared: readonly Found[][];
}

function readEvalsFolder(evals: string): EvalsFolder {
  const named = new Map<string, [string, SkillFile][]>();
  if (!isFolder(evals)) return { named, shared: [] };
  const top = dataFilesIn(evals, "");
  const below = readdirSync(evals)
    .sort(compareText)
    .flatMap((name) => (isFolder(join(evals, name)) ? dataFilesIn(evals, `${name}/`) : []));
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
export function repositoryEntriesFinder(): (target: Target, names: readonly string[]) => Found[] {
  const known = new Map<string, EvalsFolder>();
  return (target, names) =>
    [...foldersAbove(target)]
      .flatMap((folder) => [join(folder, "evals"), join(folder, "tests/evals")])
      .flatMap((evals) => {
        const folder = known.get(evals) ?? readEvalsFolder(evals);
        known.set(evals, folder);
        const named = names.flatMap((name) => folder.named.get(name) ?? []);
        const mentions = (found: Found): boolean => isEntry(found) && names.includes(found.about ?? "");
        // A file that did not parse mentions nobody, and must not pass unnoticed for that.
        const shared = folder.shared.filter((all) => all.some(mentions) || !all.some(isEntry));
        return [...named.flatMap(([path, file]) => read(path, file, false)), ...shared.flat()];
      })
      .map((found) => ({ ...found, file: relativePosix(target.path, found.file) }));
}
