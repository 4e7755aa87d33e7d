import { isUtf8 } from "node:buffer";
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, visit, type YAMLError } from "yaml";
import { type Diagnostic, locator, type Position } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { type SkillFile, textOf } from "../../core/files.ts";
import { jsonSyntaxWording } from "../../core/json-syntax.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { parseYamlDocument, repeatedKeyIn, yamlErrorsIn } from "../../skill/yaml-document.ts";

/** The way to a value: `["tasks", 0, "prompt"]`. */
export type DataKeys = readonly (string | number)[];

/** A YAML or JSON file of tests, whose values can be traced to their lines. */
export interface DataFile {
  /** Relative to the skill. */
  readonly file: string;
  /** Null for an empty file, and for one with `problems`. */
  readonly data: unknown;
  /** Why it could not be read. */
  readonly problems: readonly Diagnostic[];
  /** Where the entry starts: at its key, if it has one. For an entry that is absent, where its nearest parent does. */
  locate(keys: DataKeys): Position;
  /** The text from there to the end of its line. */
  written(keys: DataKeys): string;
  /** An error at that entry. */
  problem(keys: DataKeys, message: Message, hint?: Message): Diagnostic;
}

export const MAX_TEST_FILE_BYTES = 2 * 2 ** 20;

interface Fault {
  readonly offset: number;
  readonly message: Message;
  readonly hint?: Message | undefined;
}

type Parsed = Fault | { readonly data: unknown; offsetOf(keys: DataKeys): number | undefined };

/** Never throws. */
export function parseDataFile(file: string, content: SkillFile): DataFile {
  const { text, parsed } = parse(file, content);
  const position = locator(text);
  const diagnostic = (start: Position, message: Message, hint?: Message): Diagnostic => {
    return { rule: "test-spec", severity: "error", message, hint, file, start };
  };
  function offsetOf(keys: DataKeys): number {
    return "data" in parsed && keys.length > 0 ? (parsed.offsetOf(keys) ?? offsetOf(keys.slice(0, -1))) : 0;
  }
  const locate = (keys: DataKeys): Position => position(offsetOf(keys));
  return {
    file,
    data: "data" in parsed ? parsed.data : null,
    problems: "data" in parsed ? [] : [diagnostic(position(parsed.offset), parsed.message, parsed.hint)],
    locate,
    written: (keys) => /.*/.exec(text.slice(offsetOf(keys)))?.[0] ?? "",
    problem: (keys, message, hint) => diagnostic(locate(keys), message, hint),
  };
}

function parse(file: string, content: SkillFile): { text: string; parsed: Parsed } {
  const refuse = (message: Message, hint?: Message) => ({ text: "", parsed: { offset: 0, message, hint } });
  if (content.size > MAX_TEST_FILE_BYTES) {
    const limit = `${MAX_TEST_FILE_BYTES / 2 ** 20} MiB`;
    return refuse({ en: `The file is over the limit of ${limit}.`, zh: `文件超过了 ${limit} 的上限。` });
  }
  try {
    if (!isUtf8(content.read())) {
      return refuse(
        { en: "The file is not UTF-8.", zh: "文件不是 UTF-8 编码。" },
        { en: "Save it again as UTF-8.", zh: "请以 UTF-8 编码重新保存。" },
      );
    }
    const text = textOf(content);
    return { text, parsed: /\.json$/i.test(file) ? parseJson(text) : parseYaml(text) };
  } catch (error) {
    if (error instanceof RangeError) return refuse(TOO_DEEP);
    if (error instanceof ReferenceError) return refuse(invalid("YAML", verbatim(error.message)), QUOTE_HINT);
    return refuse(toSkillzError(error).wording);
  }
}

const invalid = (format: string, cause: Message): Message => ({
  en: `This is not valid ${format}: ${cause.en}.`,
  zh: `这不是有效的 ${format}：${cause.zh}。`,
});

const TOO_DEEP: Message = { en: "The file is nested too deeply.", zh: "文件嵌套过深。" };

const QUOTE_HINT: Message = {
  en: "Indent with spaces, and put quotes around text that holds punctuation.",
  zh: "请用空格缩进，并给含有标点的文本加上引号。",
};

function parseJson(text: string): Parsed {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first)
    return { offset: first.offset, message: invalid("JSON", jsonSyntaxWording(printParseErrorCode(first.error))) };
  return {
    data: tree ? getNodeValue(tree) : null,
    offsetOf(keys) {
      const node = tree && findNodeAtLocation(tree, [...keys]);
      return (node?.parent?.type === "property" ? node.parent : node)?.offset;
    },
  };
}

function parseYaml(text: string): Parsed {
  const document = parseYamlDocument(text, { merge: true });
  const [error] = yamlErrorsIn(document);
  if (error?.code === "RESOURCE_EXHAUSTION") return { offset: error.pos[0], message: TOO_DEEP };
  if (error?.code === "MULTIPLE_DOCS") {
    const message = { en: "A second YAML document starts here.", zh: "这里开始了第二个 YAML 文档。" };
    return { offset: error.pos[0], message, hint: { en: "Remove the line ---.", zh: "请删除 --- 这一行。" } };
  }
  if (error)
    return { offset: startOf(error, document), message: invalid("YAML", verbatim(error.message)), hint: QUOTE_HINT };
  const repeated = repeatedKeyIn(document);
  if (repeated) {
    const message = { en: `The key "${repeated.key}" is repeated.`, zh: `键“${repeated.key}”重复了。` };
    return { offset: repeated.range[0], message, hint: { en: "Merge the two.", zh: "请把两处合并。" } };
  }
  return (
    findLooseAlias(document) ?? {
      data: document.toJS({ maxAliasCount: LIMITS.frontmatterAliases }),
      offsetOf(keys) {
        let value: unknown = document.contents;
        let start: unknown;
        for (const key of keys) {
          const parent = isAlias(value) ? value.resolve(document) : value;
          const pair = isMap(parent) && parent.items.find((item) => isScalar(item.key) && `${item.key.value}` === key);
          value = pair ? pair.value : isSeq(parent) ? parent.items[Number(key)] : undefined;
          start = pair ? pair.key : value;
        }
        return isNode(start) ? start.range?.[0] : undefined;
      },
    }
  );
}

/** The library reports an unclosed quote or bracket where parsing stops, often far below. This finds where it opens. */
function startOf({ pos: [at], message }: YAMLError, document: Document): number {
  let start = at;
  if (!/Missing closing|end with a/.test(message)) return start;
  visit(document, {
    Value(_, node) {
      const opens = isScalar(node) ? node.type?.startsWith("QUOTE") : node.flow;
      if (opens && node.range && node.range[0] < at && at <= node.range[2]) start = node.range[0];
    },
  });
  return start;
}

/** The library gives no line for an alias without an anchor. */
function findLooseAlias(document: Document): Fault | undefined {
  let fault: Fault | undefined;
  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      const message = { en: `*${source} refers to no anchor.`, zh: `*${source} 没有对应的锚点。` };
      fault ??= { offset: range?.[0] ?? 0, message, hint: QUOTE_HINT };
    },
    Value: (_, { anchor }) => void anchors.add(anchor),
  });
  return fault;
}

/** An error for each of the first unknown keys of `record`, which lies at `keys`. */
export function unknownKeyProblems(
  source: DataFile,
  keys: DataKeys,
  record: object,
  known: readonly string[],
): Diagnostic[] {
  return Object.keys(record)
    .filter((key) => !known.includes(key))
    .slice(0, 20)
    .map((key) => {
      const meant = closest(key, known);
      const hint = meant
        ? didYouMean(meant)
        : { en: `The keys here are: ${known.join(", ")}.`, zh: `此处可用的键：${known.join("、")}。` };
      return source.problem([...keys, key], { en: `Unknown key "${key}".`, zh: `未知的键“${key}”。` }, hint);
    });
}
