import { posix } from "node:path";
import { parentsOf } from "../../core/paths.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import type { RuleContext } from "../context.ts";
import { isInstalledByName, isToldToInstall } from "../python/declarations.ts";
import { importsReachedFrom, setsPythonPath } from "../python/origins.ts";
import { isKnownPackage } from "../python/packages.ts";
import { addedFoldersOf } from "../python/search-path.ts";
import { type PythonFile, pythonFilesOf } from "../python/source.ts";
import { STANDARD_LIBRARY } from "../python/standard-library.ts";
import { type PythonStart, startsOf } from "../python/starts.ts";
import type { Finding, Rule } from "../rule.ts";

const FILES = { "scripts/scale.py": "from scripts.units import GRAMS\n", "scripts/units.py": "GRAMS = 28\n" };

export const pythonStart: Rule = {
  id: "python-start",
  scope: "content",
  severity: "error",
  summary: { en: "A Python script works the way the skill starts it", zh: "Python 脚本能按技能写的方式启动" },
  explanation: {
    en: "`python scripts/x.py` looks for modules in `scripts/` alone, so a relative import fails, and so does `import scripts.y`. A file named like a module that it imports, such as `email.py`, gets itself. Plain `python` also ignores a PEP 723 block: that is a warning, unless the skill says to install the packages.",
    zh: "`python scripts/x.py` 只会在 `scripts/` 中查找模块，所以相对导入和 `import scripts.y` 都会失败；与所导入模块同名的文件（如 `email.py`）则会导入它自己。直接用 `python` 运行也会忽略 PEP 723 块：除非技能写明了要安装这些包，否则会给出警告。",
  },
  examples: {
    bad: withBody("Run `python3 scripts/scale.py`.", FILES),
    good: withBody("Run `python3 scripts/scale.py`.", { ...FILES, "scripts/scale.py": "from units import GRAMS\n" }),
  },
  *check(context) {
    const starts = startsOf(context);
    const reported = new Set<string>();
    for (const source of new Set(starts.map((start) => start.source))) {
      const finding =
        relativeImport(context, source) ?? importFromAbove(context, source) ?? selfImport(context, source);
      if (!finding || reported.has(`${finding.file} ${finding.range}`)) continue;
      reported.add(`${finding.file} ${finding.range}`);
      yield finding;
    }
    // One habit is the cause of all such commands, so the first stands for them.
    const withRunner = new Set(starts.filter(({ readsMetadata }) => readsMetadata).map(({ source }) => source));
    for (const start of starts) {
      const finding = start.isPlain && !withRunner.has(start.source) && ignoredBlock(context, start);
      if (finding) return yield finding;
    }
  },
};

/** In the script, or in a module beside it that it loads, which is in no package either. */
function relativeImport(context: RuleContext, script: PythonFile): Finding | undefined {
  const loaded = importsReachedFrom(context, script)
    .filter((one) => one.source === script && one.origin.kind === "beside" && script.needOf(one) === "always")
    .map(({ module }) => posix.join(posix.dirname(script.file), `${module}.py`));
  const relativeIn = (file: PythonFile) => file.imports.find((one) => !one.top && file.needOf(one) === "always");
  const source = [script, ...pythonFilesOf(context).filter(({ file }) => loaded.includes(file))].find(relativeIn);
  const found = source && relativeIn(source);
  if (!found || script.code.includes("__package__")) return undefined;
  return {
    file: source.file,
    range: found.range,
    message: {
      en: `The skill runs ${script.file} by its path, and Python then refuses this relative import.`,
      zh: `技能按路径运行 ${script.file}，此时 Python 不允许这个相对导入。`,
    },
    hint: {
      en: "Import a module beside it without the dot, or start it with python -m.",
      zh: "导入同目录的模块时请去掉点号，或改用 python -m 启动。",
    },
  };
}

function importFromAbove(context: RuleContext, script: PythonFile): Finding | undefined {
  const reached = importsReachedFrom(context, script);
  const folder = posix.dirname(script.file);
  const inventory = inventoryOf(context);
  const isBeside = (top: string): boolean => [top, `${top}.py`].some((name) => inventory.has(posix.join(folder, name)));
  const found = reached.find(
    (one) => one.origin.kind === "skill" && !isBeside(one.top) && one.source.needOf(one) === "always",
  );
  if (!found || setsPythonPath(context) || inventory.named("pyproject.toml") || inventory.named("setup.py"))
    return undefined;
  const loaded = new Set([script, ...reached.map(({ source }) => source)]);
  // A module beside the script may be there only to extend the path.
  const helpers = reached.flatMap(({ top, origin }) =>
    origin.kind === "beside" ? [posix.join(folder, `${top}.py`)] : [],
  );
  const extenders = pythonFilesOf(context).filter((source) => loaded.has(source) || helpers.includes(source.file));
  const added = extenders.flatMap(addedFoldersOf);
  const mayHold = (path: string | undefined): boolean =>
    path === undefined ||
    /^(?:\/|\.\.)/.test(path) ||
    [found.top, `${found.top}.py`].some((name) => inventory.has(posix.join(path, name)));
  if (
    added.some(mayHold) ||
    (!parentsOf(found.source.file).includes(found.top) && isInstalledByName(context, found.top))
  )
    return undefined;
  return {
    file: found.source.file,
    range: found.range,
    message: {
      en: `The skill runs ${script.file} by its path, so Python looks for ${found.top} in ${folder}/, where it is not.`,
      zh: `技能按路径运行 ${script.file}，所以 Python 会在 ${folder}/ 中查找 ${found.top}，而它不在那里。`,
    },
    hint: {
      en: `Write the import as seen from ${folder}/, or start the script with python -m from the skill's folder.`,
      zh: `请按从 ${folder}/ 出发的路径书写导入，或在技能文件夹中用 python -m 启动脚本。`,
    },
  };
}

/** Python has loaded these before it looks beside the script. */
const BUILT_IN = /^(?:sys|os|io|abc|site|stat|time|codecs|math|builtins|errno|gc|itertools)$/;

/** A file such as `email.py`, in the script's folder, that gets itself when it asks for Python's module of that name. */
function selfImport(context: RuleContext, script: PythonFile): Finding | undefined {
  for (const source of pythonFilesOf(context)) {
    const name = posix.basename(source.file, ".py");
    if (posix.dirname(source.file) !== posix.dirname(script.file) || BUILT_IN.test(name)) continue;
    if (!STANDARD_LIBRARY.has(name) && !isKnownPackage(name)) continue;
    const found = new RegExp(String.raw`^(?:import|from) ${name}\b(?![\w-])`, "m").exec(source.code);
    const isLoaded = source === script || new RegExp(String.raw`^(?:import|from) ${name}\b`, "m").test(script.code);
    if (!found || !isLoaded || script.code.includes("sys.path")) continue;
    return {
      file: source.file,
      range: [found.index, found.index + found[0].length],
      message: {
        en: `${source.file} hides the module ${name}, so this imports the file itself.`,
        zh: `${source.file} 遮蔽了模块 ${name}，因此这里导入的是该文件自身。`,
      },
      hint: { en: "Rename the file.", zh: "请重命名该文件。" },
    };
  }
  return undefined;
}

function ignoredBlock(context: RuleContext, { source, call }: PythonStart): Finding | undefined {
  if (!source.metadata?.dependencies.length || /["']uv["']/.test(source.text)) return undefined;
  const lacking = importsReachedFrom(context, source).find(
    (one) =>
      one.origin.kind === "package" && one.source.needOf(one) !== "optional" && !isToldToInstall(context, one.top),
  );
  if (!lacking) return undefined;
  return {
    file: call.document.file,
    range: call.script.range,
    severity: "warn",
    message: {
      en: `Plain python ignores the PEP 723 block of ${source.file}, so nothing installs ${lacking.top}.`,
      zh: `直接用 python 运行会忽略 ${source.file} 的 PEP 723 块，因此 ${lacking.top} 不会被安装。`,
    },
    hint: { en: "Start it with uv run.", zh: "请改用 uv run 启动。" },
  };
}
