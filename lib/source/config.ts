import { dirname, join } from "node:path";
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { locator, type Position } from "../core/diagnostic.ts";
import { isFile } from "../core/disk.ts";
import { UsageError } from "../core/errors.ts";
import { textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { jsonSyntaxWording } from "../core/json-syntax.ts";
import { LOCALES, type Message, parseLocale } from "../core/locale.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { modelSettingsEntries } from "../model/settings.ts";
import { findTooDeep, namesSomething, TOO_DEEP, valueProblem } from "./config-problems.ts";
import { type LintConfig, lintSettingsSchema, unknownRule } from "./lint-settings.ts";

export const CONFIG_FILE = ".skillkitrc.json";

const patterns = (description: string) =>
  v.optional(
    v.pipe(v.array(v.pipe(v.string(), v.nonEmpty(), v.check(namesSomething))), v.description(description)),
    [],
  );

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  locale: v.optional(
    v.pipe(
      v.string(),
      v.description("The language of output and templates: en or zh-CN."),
      v.transform((tag) => parseLocale(tag) ?? tag),
      v.picklist(LOCALES),
    ),
  ),
  lint: v.optional(lintSettingsSchema, {}),
  build: v.optional(
    v.strictObject({
      include: patterns("What ships although it is left out by default."),
      exclude: patterns("What does not ship."),
    }),
    {},
  ),
  ...modelSettingsEntries,
});

export type Config = v.InferOutput<typeof configSchema> & {
  /** The folder that holds the file. Undefined for the defaults. */
  readonly folder: string | undefined;
  readonly lint: LintConfig;
};

/** A mistake in a configuration file, with its place. */
export class ConfigError extends UsageError {
  readonly path: string;
  readonly start: Position;
  readonly reason: Message;

  constructor(path: string, start: Position, reason: Message, hint: Message | undefined) {
    const place = `${path}:${start.line}:${start.column}`;
    super("bad_config", { en: `${place}: ${reason.en}`, zh: `${place}：${reason.zh}` }, { hint });
    this.path = path;
    this.start = start;
    this.reason = reason;
  }
}

/**
 * Gives the nearest configuration at or above a folder. Each file is read once by one finder.
 * Rule ids are checked only where they are given, so that a mistyped rule stops no command that lints nothing.
 */
export function configFinder(ruleIds?: readonly string[]): (folder: string) => Config {
  const known = new Map<string, Config>();
  return function configFor(folder: string): Config {
    const config =
      known.get(folder) ??
      readConfigIn(folder, ruleIds) ??
      (dirname(folder) === folder ? defaultConfig() : configFor(dirname(folder)));
    known.set(folder, config);
    return config;
  };
}

export const defaultConfig = (): Config => ({ ...v.parse(configSchema, {}), folder: undefined });

function readConfigIn(folder: string, ruleIds: readonly string[] | undefined): Config | undefined {
  const path = join(folder, CONFIG_FILE);
  if (!isFile(path)) return undefined;
  const text = textOf(diskFile(path));
  const refuse = (offset: number, reason: Message, hint?: Message): ConfigError =>
    new ConfigError(path, locator(text)(offset), reason, hint);

  const tooDeep = findTooDeep(text);
  if (tooDeep !== undefined) throw refuse(tooDeep, TOO_DEEP);
  const syntaxErrors: ParseError[] = [];
  const tree = parseTree(text, syntaxErrors, { allowTrailingComma: true, allowEmptyContent: true });
  if (syntaxErrors[0]) {
    const cause = jsonSyntaxWording(printParseErrorCode(syntaxErrors[0].error));
    throw refuse(
      syntaxErrors[0].offset,
      { en: `This is not valid JSON: ${cause.en}.`, zh: `这不是有效的 JSON：${cause.zh}。` },
      {
        en: "Write UTF-8 JSON with double quotes. Comments and trailing commas are allowed.",
        zh: "请使用 UTF-8 编码的 JSON 和双引号。允许注释和末尾逗号。",
      },
    );
  }
  if (!tree) return { ...defaultConfig(), folder };
  if (tree.type !== "object")
    throw refuse(tree.offset, { en: "This must be an object: { … }.", zh: "内容必须是对象：{ … }。" });

  const result = v.safeParse(configSchema, getNodeValue(tree), { abortEarly: true });
  if (result.success) {
    const unknown = ruleIds && Object.keys(result.output.lint.rules).find((id) => !ruleIds.includes(id));
    if (unknown === undefined) return { ...result.output, folder };
    const { message, hint } = unknownRule(unknown, ruleIds ?? []);
    throw refuse(findNodeAtLocation(tree, ["lint", "rules", unknown])?.parent?.offset ?? 0, message, hint);
  }
  const [issue] = result.issues;
  const keys = issue.path?.map(({ key }) => key as string | number) ?? [];
  const node = findNodeAtLocation(tree, keys);
  if (issue.type === "strict_object" && issue.expected === "never") {
    const key = keys.join(".");
    throw refuse(
      node?.parent?.offset ?? 0,
      { en: `Unknown key "${key}".`, zh: `未知的配置项“${key}”。` },
      keyHint(keys),
    );
  }
  throw refuse(node?.offset ?? 0, valueProblem(keys.join("."), issue));
}

function keyHint(keys: readonly (string | number)[]): Message {
  const parent = keys.slice(0, -1).reduce<unknown>((schema, key) => schemaEntries(schema)[key], configSchema);
  const known = Object.keys(schemaEntries(parent)).filter((key) => key !== "$schema");
  const meant = closest(String(keys.at(-1)), known);
  if (meant) return didYouMean(meant);
  return { en: `The keys here are: ${known.join(", ")}.`, zh: `此处可用的配置项：${known.join("、")}。` };
}

function schemaEntries(schema: unknown): Readonly<Record<string, unknown>> {
  const { wrapped, entries } = (schema ?? {}) as { wrapped?: unknown; entries?: Record<string, unknown> };
  return wrapped ? schemaEntries(wrapped) : (entries ?? {});
}
