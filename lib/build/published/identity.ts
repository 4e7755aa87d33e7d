// The one name and version under which a repository is published. They are kept in its manifests, and nowhere else.
import { basename } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import type { JsonFile, JsonObject } from "../../plugins/json-file.ts";
import { nameHint, nameProblem, toValidName } from "../../skill/name.ts";

export interface PluginIdentity {
  readonly name: string;
  readonly version: string;
}

/** What the command line asks for. */
export type WantedIdentity = { readonly [Key in keyof PluginIdentity]?: string | undefined };

/** A manifest, or the marketplace's entry for the repository itself. */
export interface IdentitySource {
  readonly file: JsonFile;
  readonly data: JsonObject;
}

const FIRST_VERSION = "1.0.0";
const SEMANTIC_VERSION = /^(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:-[\da-z.-]+)?(?:\+[\da-z.-]+)?$/i;

/** The plugin names that `claude plugin validate` refuses, as passing for Anthropic's own. */
const RESERVED_NAME =
  /^(?:claude|anthropics?)(?:-|$)|^cc-plugin-|\bofficial-(?:claude|anthropic)|(?:claude|anthropics?)-official\b/;
const RESERVED: Message = { en: "Claude Code keeps it for Anthropic", zh: "Claude Code 把它保留给 Anthropic" };

/** `claude-code-skills` gives `skills`. */
const withoutReserved = (name: string | undefined): string | undefined =>
  name && RESERVED_NAME.test(name)
    ? toValidName(name.replace(/\b(?:claude(?:-code)?|anthropics?|cc-plugin)\b/g, ""))
    : name;

/** The manifests' name, else the package's, else the folder's. */
export function chooseName(
  root: string,
  sources: readonly IdentitySource[],
  packageJson: JsonObject,
  wanted: string | undefined,
): string {
  const names = valuesOf(root, sources, "name");
  if (wanted === undefined && names.size > 1) {
    const { en, zh } = listValues(names);
    throw new UsageError(
      "bad_name",
      { en: `The manifests give different names: ${en}.`, zh: `各清单中的名称不一致：${zh}。` },
      { hint: { en: "Choose one with --name.", zh: "请用 --name 选定一个。" } },
    );
  }
  const derived = withoutReserved(packageName(packageJson) ?? toValidName(basename(root))) ?? "my-skills";
  const name = wanted ?? [...names.keys()][0] ?? derived;
  // A name that people have installed already is left to its author.
  const problem = nameProblem(name) ?? (!names.has(name) && RESERVED_NAME.test(name) ? RESERVED : undefined);
  if (!problem) return name;
  const { en, zh } = nameHint(withoutReserved(toValidName(name)) ?? "");
  throw new UsageError(
    "bad_name",
    {
      en: `Not every host takes "${name}" as a plugin's name: ${problem.en}.`,
      zh: `并非所有宿主都接受“${name}”作为插件名：${problem.zh}。`,
    },
    { hint: { en: `Give another with --name. ${en}`, zh: `请用 --name 另取一个。${zh}` } },
  );
}

/**
 * The highest version that any manifest has, so that raising it in one is enough. package.json counts where it has the
 * plugin's name; under another name it is another product's.
 */
export function chooseVersion(
  root: string,
  sources: readonly IdentitySource[],
  packageJson: JsonObject,
  { name, version: wanted }: WantedIdentity,
): string {
  const { version } = packageJson;
  const isSameProduct = [packageName(packageJson), withoutReserved(packageName(packageJson))].includes(name);
  const packaged = isSameProduct && isSemantic(version) ? version : undefined;
  if (wanted !== undefined) return checkWanted(wanted, packaged);
  const versions = valuesOf(root, sources, "version");
  if (packaged !== undefined && !versions.has(packaged)) versions.set(packaged, "package.json");
  const all = [...versions.keys()];
  if (all.length <= 1 || all.every(isSemantic)) return all.sort(Bun.semver.order).at(-1) ?? FIRST_VERSION;
  const { en, zh } = listValues(versions);
  throw new UsageError(
    "bad_version",
    { en: `It is not clear which version is the newest: ${en}.`, zh: `无法判断哪个版本最新：${zh}。` },
    { hint: { en: "Give one such as 1.2.0 with --version.", zh: "请用 --version 指定形如 1.2.0 的版本。" } },
  );
}

/** A version to suggest after this one. */
export function nextVersion(version: string): string {
  const [, major, minor, patch] = /^(\d+)\.(\d+)\.(\d+)/.exec(version) ?? [];
  return patch === undefined ? FIRST_VERSION : `${major}.${minor}.${Number(patch) + 1}`;
}

function checkWanted(wanted: string, packaged: string | undefined): string {
  if (!isSemantic(wanted)) {
    throw new UsageError(
      "bad_version",
      { en: `"${wanted}" is not a version.`, zh: `“${wanted}”不是有效的版本号。` },
      { hint: { en: "Write three numbers, as in 1.2.0.", zh: "请写成三段数字，例如 1.2.0。" } },
    );
  }
  if (packaged === undefined || Bun.semver.order(wanted, packaged) >= 0) return wanted;
  throw new UsageError(
    "bad_version",
    {
      en: `package.json has the higher version ${packaged}, which the next publish would take.`,
      zh: `package.json 中的版本 ${packaged} 更高，下次发布时会采用它。`,
    },
    { hint: { en: "Lower it there first.", zh: "请先在该文件中调低版本。" } },
  );
}

const isSemantic = (version: unknown): version is string =>
  typeof version === "string" && SEMANTIC_VERSION.test(version);

const packageName = ({ name }: JsonObject): string | undefined =>
  typeof name === "string" ? toValidName(name.replace(/^@[^/]*\//, "")) : undefined;

/** Each distinct value, with a file that has it. */
function valuesOf(root: string, sources: readonly IdentitySource[], key: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const { file, data } of sources) {
    const value = typeof data[key] === "number" ? String(data[key]) : data[key];
    if (typeof value === "string" && value && !values.has(value)) values.set(value, relativePosix(root, file.path));
  }
  return values;
}

const listValues = (values: ReadonlyMap<string, string>): Message =>
  joinMessages([...values].map(([value, path]) => ({ en: `"${value}" in ${path}`, zh: `${path} 中的“${value}”` })));
