import { basename } from "node:path";
import type { Range } from "../../core/diagnostic.ts";
import { listComponentFiles, readSmallText } from "../../plugins/components.ts";
import { parseFrontmatter, readYaml } from "../../skill/frontmatter.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { withManifest } from "../plugin/findings.ts";
import type { FileFinding, PluginRule } from "../rule.ts";

const agent = (description: string) => ({
  ...withManifest(),
  "agents/taster.md": `---\nname: taster\ndescription: ${description}\n---\nTaste the dish.\n`,
});

export const pluginFrontmatter: PluginRule = {
  id: "plugin-frontmatter",
  severity: "error",
  summary: {
    en: "A plugin's agents and commands have valid frontmatter",
    zh: "插件的智能体和命令必须有有效的 frontmatter",
  },
  explanation: {
    en: "Claude Code loads such a file with none of its fields: no description, no model and no limit on its tools. It first tries again with quotes around each one-line value, so a fault which that mends is only an info.",
    zh: "Claude Code 会加载这样的文件，但丢弃它的所有字段：没有 description，没有 model，工具也不受限制。它会先给每个单行的值加上引号再试一次，所以能这样修好的问题只是提示。",
  },
  examples: { bad: agent('"Tastes a "finished" dish'), good: agent('Tastes a "finished" dish') },
  *checkFolder({ plugins }) {
    const claudes = plugins.filter(({ format }) => format === "claude");
    const paths = claudes.flatMap((one) => [
      ...listComponentFiles(one, "agents"),
      ...listComponentFiles(one, "commands"),
    ]);
    for (const path of new Set(paths)) {
      if (isEntryName(basename(path)) || /^readme\.md$/i.test(basename(path))) continue;
      const source = { path, text: readSmallText(path) };
      const fault = frontmatterFault(source.text);
      if (fault) yield { source, ...fault };
    }
  },
};

function frontmatterFault(text: string): Omit<FileFinding, "source"> | undefined {
  const frontmatter = parseFrontmatter(text);
  if (frontmatter === "missing") return undefined;
  if (frontmatter === "unclosed") {
    if (!/^---\s+[\w-]+:/.test(text) || text.includes("---", 3)) return undefined;
    return {
      range: [0, 3],
      message: { en: "The frontmatter has no closing ---.", zh: "frontmatter 缺少结尾的 ---。" },
      hint: { en: "Add one below its last key.", zh: "请在最后一个键下面补上。" },
    };
  }
  const [first] = frontmatter.errors.filter(isSyntaxError);
  if (!first) return undefined;
  const retried = withQuotedValues(text.slice(...frontmatter.range));
  const [remaining] = readYaml(retried).errors.filter(isSyntaxError);
  const hint = {
    en: "Quote the value, or write | after the key and indent the lines below it.",
    zh: "请给值加引号，或在键后写 | 并缩进其下各行。",
  };
  if (!remaining) {
    const message = {
      en: "The frontmatter is not valid YAML, though Claude Code repairs it.",
      zh: "frontmatter 不是有效的 YAML，不过 Claude Code 会修补它。",
    };
    return { range: first.range, severity: "info", message, hint };
  }
  const message = {
    en: `The frontmatter is not valid YAML, so Claude Code drops all its fields: ${remaining.text}.`,
    zh: `frontmatter 不是有效的 YAML，Claude Code 会丢弃它的所有字段：${remaining.text}。`,
  };
  return {
    range: rangeOfLine(text, frontmatter.range, retried.slice(0, remaining.range[0]).split("\n").length),
    message,
    hint,
  };
}

/** Claude Code's parser takes a repeated key, and has limits of its own. */
const isSyntaxError = ({ code }: { readonly code: string }): boolean => !/^(?:DUPLICATE_KEY|TOO_|TAG_)/.test(code);

/** Claude Code's second try. It keeps the number of lines, and misses those that end in CRLF. */
function withQuotedValues(yaml: string): string {
  const quote = (line: string): string => {
    const [, key, value = ""] = /^([a-zA-Z_-]+):[ \t]+(\S.*)$/.exec(line) ?? [];
    const needsQuotes = !/^(["']).*\1$/.test(value) && /[{}[\]*&#!|>%@`]|: /.test(value) && !/^[|>][+-]?$/.test(value);
    return needsQuotes ? `${key}: ${JSON.stringify(value)}` : line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
  };
  return yaml.split("\n").map(quote).join("\n");
}

/** A fault that is found only at the block's end is laid to its last line. */
function rangeOfLine(text: string, [start, end]: Range, line: number): Range {
  const lines = text.slice(start, end).trimEnd().split("\n").slice(0, line);
  const lineEnd = start + lines.join("\n").length;
  return [lineEnd - (lines.at(-1)?.length ?? 0), lineEnd];
}
