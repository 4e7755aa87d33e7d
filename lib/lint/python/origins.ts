// Where the module of each import would come from.
import { posix } from "node:path";
import { parentsOf } from "../../core/paths.ts";
import { nestedSkillsIn } from "../../source/folder-kinds.ts";
import { documentsOf } from "../content/documents.ts";
import { inventoryOf } from "../content/inventory.ts";
import { type PathTarget, pathsOf } from "../content/paths.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { isKnownPackage, isProvidedByRuntime } from "./packages.ts";
import { isInSampleFolder } from "./samples.ts";
import { addedFoldersOf } from "./search-path.ts";
import { type PythonFile, type PythonImport, pythonFilesOf } from "./source.ts";
import { startsOf } from "./starts.ts";

/**
 * - `beside`: in the folder of the importing file, where Python looks first.
 * - `skill`: elsewhere in the skill.
 * - `added`: in a folder outside, which the skill adds to sys.path. It is `missing` if no such folder has it.
 * - `package`: it has to be installed.
 * - `unknown`: only running the script would tell.
 */
export type ModuleOrigin =
  | { readonly kind: "beside" | "skill" | "package" | "unknown" }
  | { readonly kind: "added"; readonly target: PathTarget };

export interface TracedImport extends PythonImport {
  readonly source: PythonFile;
  readonly origin: ModuleOrigin;
}

const DEVELOPMENT_FILE = /(?:^|\/)(?:conftest|setup|noxfile|test_\w*|\w+_test)\.py$|(?:^|\/)tests?\//;

/** The Python files that are meant to run where they are. */
export const runnablePythonOf = sharedAnalysis((context): readonly PythonFile[] =>
  outsideNestedSkills(context, pythonFilesOf(context)).filter(
    (source) =>
      !(isInSampleFolder(source.file) || DEVELOPMENT_FILE.test(source.file)) ||
      (context.manifest.text.includes(posix.basename(source.file)) &&
        startsOf(context).some(
          (start) => start.source === source && start.call.document.file === context.manifest.file,
        )),
  ),
);

/** An inner skill is linted on its own. */
function outsideNestedSkills({ skill }: RuleContext, sources: readonly PythonFile[]): readonly PythonFile[] {
  const nested = new Set(sources.length > 0 ? nestedSkillsIn(skill.files) : []);
  return sources.filter(({ file }) => nested.size === 0 || !parentsOf(file).some((folder) => nested.has(`${folder}/`)));
}

const addedFoldersInSkill = sharedAnalysis((context) => [
  ...new Set(runnablePythonOf(context).flatMap(addedFoldersOf)),
]);

/** Whether the skill's commands tell Python where else to look. */
export const setsPythonPath = sharedAnalysis((context) =>
  documentsOf(context).some(({ text }) => text.includes("PYTHONPATH") || /\binstall +(?:-e|--editable|\.)/.test(text)),
);

/** The absolute imports of the files that run. */
export const tracedImportsOf = sharedAnalysis((context): readonly TracedImport[] => {
  const sources = runnablePythonOf(context);
  if (sources.length === 0) return [];
  const modules = new Set(
    inventoryOf(context).files.flatMap((path) =>
      /\.(?:py|so|pyd)$/.test(path) ? [path.replace(/\.[^/]*$/, ""), ...parentsOf(path)] : [],
    ),
  );
  const names = new Set([...modules].map((path) => posix.basename(path)));
  const foreign = new Map<string, ModuleOrigin>();

  function originOf({ file }: PythonFile, top: string): ModuleOrigin {
    const isIn = (folder: string): boolean => {
      const path = posix.join(folder, top);
      return modules.has(path) && `${path}.py` !== file;
    };
    if (names.has(top)) {
      if (isIn(posix.dirname(file))) return { kind: "beside" };
      // providers/openai.py is not the openai that the skill imports.
      if (!isKnownPackage(top) || [".", ...parentsOf(file)].some(isIn)) return { kind: "skill" };
    }
    const origin = foreign.get(top) ?? foreignOrigin(context, top);
    foreign.set(top, origin);
    return origin;
  }

  return sources.flatMap((source) =>
    source.imports.filter(({ top }) => top).map((found) => ({ ...found, source, origin: originOf(source, found.top) })),
  );
});

function foreignOrigin(context: RuleContext, top: string): ModuleOrigin {
  if (isProvidedByRuntime(top)) return { kind: "unknown" };
  if (isKnownPackage(top)) return { kind: "package" };
  const paths = pathsOf(context);
  const added = addedFoldersInSkill(context);
  const outside = added.flatMap((folder) => (folder?.startsWith("..") ? [folder] : []));
  const targets = outside.flatMap((folder) => [`${top}.py`, top].map((name) => paths.resolve(`${folder}/${name}`)));
  const found = targets.find(({ state }) => state === "travels") ?? targets.find(({ state }) => state !== "missing");
  if (found) return { kind: "added", target: found };
  const isUntraceable = added.some((folder) => folder === undefined || folder.startsWith("/"));
  if (isUntraceable || setsPythonPath(context)) return { kind: "unknown" };
  if (targets[0]) return { kind: "added", target: targets[0] };
  const { kind, root } = paths.travel;
  const isProjectModule = (folder: string): boolean => paths.resolve(`${root}/${folder}${top}`).state === "travels";
  // The C parts of the standard library start with an underscore.
  const isOwn = top.startsWith("_") || (kind === "project" && ["", "src/"].some(isProjectModule));
  return { kind: isOwn ? "unknown" : "package" };
}

/** A script's imports, and those of the modules beside it that it loads. */
export function importsReachedFrom(context: RuleContext, script: PythonFile): TracedImport[] {
  const byFile = importsByFile(context);
  const files = new Set([script.file]);
  const reached: TracedImport[] = [];
  for (const file of files) {
    for (const found of byFile.get(file) ?? []) {
      reached.push(found);
      if (found.origin.kind !== "beside" || found.source.needOf(found) !== "always") continue;
      const path = posix.join(posix.dirname(file), ...found.module.split("."));
      files.add(`${path}.py`).add(`${path}/__init__.py`);
    }
  }
  return reached;
}

const importsByFile = sharedAnalysis((context) => {
  const byFile = new Map<string, TracedImport[]>(runnablePythonOf(context).map(({ file }) => [file, []]));
  for (const found of tracedImportsOf(context)) byFile.get(found.source.file)?.push(found);
  return byFile;
});
