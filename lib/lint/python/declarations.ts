// Where a skill says which packages it needs: in files made for that, or in its own words.
import { posix } from "node:path";
import { documentsOf } from "../content/documents.ts";
import { pathsOf } from "../content/paths.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import {
  isKnownPackage,
  isNamespace,
  isScientificBase,
  keysFor,
  providesModule,
  withDependencies,
} from "./packages.ts";
import { packageKey, requiredPackage } from "./requirements.ts";
import { pythonFilesOf } from "./source.ts";

const DECLARING_FILE =
  /(?:^|\/)(?:[\w.-]*requirements[\w./-]*\.(?:txt|in|lock)|pyproject\.toml|setup\.(?:py|cfg)|(?:environment|conda)[\w.-]*\.ya?ml|Pipfile|pixi\.toml)$/i;
const PROJECT_FILES = [
  "requirements.txt",
  "requirements-dev.txt",
  "pyproject.toml",
  "setup.py",
  "environment.yml",
  "Pipfile",
  "uv.lock",
  "poetry.lock",
];
const INSTALL =
  /(?:\b(?:pip[\dx]?|uv|conda|(?:micro)?mamba|poetry|pdm|pixi|pipenv|apt(?:-get)?|dnf|brew)["', ]+(?:tool +)?(?:install|add|create)\b|--with\b)(?:\\\r?\n|[^\n`]){0,600}/g;
// A line that says so, or a heading, and the list or code block under it.
const REQUIREMENT =
  /^.{0,200}(?:\b(?:require[sd]?|requirements?|depend(?:s|ency|encies)|prerequisites?|needs|(?:pre-?)?install(?:ed|ation)?)\b|依赖|安装).{0,300}(?:\s{1,9}(?:[-*+|]|\d\.) .{1,200}){0,50}/gim;
/** Each is also a word of English or the name of a format, so that only its setting can make it a package. */
const PLAIN_WORDS = new Set(
  `requests yaml toml markdown docx pptx click rich schedule magic git github gitlab serial agents datasets packaging regex
  google azure openai anthropic mcp telegram discord frontmatter jwt dns crypto websocket whisper community`.split(
    /\s+/,
  ),
);

const FORMAT = /\b(?:yaml|toml|markdown|docx|pptx)(?= (?:files?|format|front|config|documents?)\b)/gi;

const keysIn = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => text.match(/[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?/g) ?? []).map(packageKey);

/** The packages of requirement files, and of commands that install, with all that those bring. */
const installedOf = sharedAnalysis((context): ReadonlySet<string> => {
  const documents = documentsOf(context).filter(({ file }) => !file.endsWith(".py") || DECLARING_FILE.test(file));
  const texts = documents.flatMap(({ file, text }) =>
    DECLARING_FILE.test(file) ? [withoutComments(text)] : (text.match(INSTALL) ?? []),
  );
  return withDependencies(keysIn([...texts, ...readProjectFiles(context)]));
});

const withoutComments = (text: string): string => text.replace(/(?:^|\s)#.*/g, "");

/** Those of the plugin or project that the skill travels in, and any file that an install command names. */
function readProjectFiles(context: RuleContext): string[] {
  const paths = pathsOf(context);
  const { kind, root } = paths.travel;
  const named = [...context.manifest.text.matchAll(/(?:-r|--(?:with-)?requirements?) +\S*?([\w./-]+\.(?:txt|in))/g)];
  const files = [
    ...(kind === "alone" ? [] : PROJECT_FILES.map((name) => posix.join(root, name))),
    ...named.flatMap(([, path = ""]) => [path, paths.resolveFromAbove(path)?.path ?? path]),
  ];
  return files.map((path) => withoutComments(paths.textAt(path) ?? ""));
}

/** The packages that SKILL.md names at all, and those that any page names as a requirement. */
const namedOf = sharedAnalysis((context): ReadonlySet<string> => {
  const { text, bodyStart, data } = context.manifest;
  const pages = documentsOf(context).filter(({ isMarkdown }) => isMarkdown);
  const fields = JSON.stringify({ ...data, name: undefined, description: undefined });
  const quoted = text.slice(bodyStart).match(/`[\w.-]+`|[\w.-]+(?=\** (?:library|package|module|SDK)\b)/gi) ?? [];
  const required = keysIn(
    pages.flatMap((page) => page.text.match(REQUIREMENT) ?? []).map((words) => words.replace(FORMAT, "")),
  );
  const anywhere = keysIn([text]).filter((key) => !PLAIN_WORDS.has(key));
  return withDependencies([...keysIn([fields, ...quoted]), ...required, ...anywhere]);
});

const inBlocksOf = sharedAnalysis((context) =>
  withDependencies(pythonFilesOf(context).flatMap(({ metadata }) => metadata?.dependencies.map(requiredPackage) ?? [])),
);

export function isDeclared(context: RuleContext, top: string): boolean {
  return providesModule(inBlocksOf(context), top) || isToldToInstall(context, top);
}

/** Whether a requirements file or an install command names its package. */
export const isInstalledByName = (context: RuleContext, top: string): boolean =>
  providesModule(installedOf(context), top);

/** Whether it is declared outside PEP 723 blocks, which only some runners read. */
export function isToldToInstall(context: RuleContext, top: string): boolean {
  if (isInstalledByName(context, top)) return true;
  const named = namedOf(context);
  if (!isKnownPackage(top) || isNamespace(top)) return providesModule(named, top);
  // A name such as python-pptx means the package wherever it stands.
  const [, ...packages] = keysFor(top);
  const isOnAnyPage = (key: string): boolean =>
    documentsOf(context).some(({ isMarkdown, text }) => isMarkdown && text.toLowerCase().includes(key));
  return keysFor(top).some((key) => named.has(key)) || packages.filter((key) => key.includes("-")).some(isOnAnyPage);
}

/** Whether a script's comments or messages say how to install it. An agent learns that only by reading or failing. */
export const isHintedInScripts = (context: RuleContext, top: string): boolean => providesModule(hintedOf(context), top);

const hintedOf = sharedAnalysis((context) =>
  withDependencies(
    keysIn(
      pythonFilesOf(context).flatMap(({ text }) => [
        ...(text.match(INSTALL) ?? []),
        ...(text.match(/\b(?:Requires|Requirements|Dependencies):.*(?:\r?\n[ \t]*[-*\w].*){0,12}/g) ?? []),
      ]),
    ),
  ),
);

/** Whether a package that the tables do not know, and that the skill both declares and imports, may bring this one. */
export function mayComeWithAnother(context: RuleContext, top: string): boolean {
  return installsExtras(context) || (isScientificBase(top) && usesUnknownPackage(context));
}

/** No table says what `markitdown[pptx]` brings. */
const installsExtras = sharedAnalysis(({ manifest }) =>
  (manifest.text.match(INSTALL) ?? []).some((command) => /\w\[[\w,-]+\]/.test(command)),
);

const usesUnknownPackage = sharedAnalysis((context): boolean => {
  const tops = new Set(pythonFilesOf(context).flatMap(({ imports }) => imports.map(({ top }) => top)));
  const own = new Set(pythonFilesOf(context).flatMap(({ file }) => file.replace(/\.py$/, "").split("/")));
  return [...tops].some((top) => top && !own.has(top) && !isKnownPackage(top) && isDeclared(context, top));
});
