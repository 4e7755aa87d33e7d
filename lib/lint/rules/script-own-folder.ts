import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { commandDocumentsOf, commandsAround } from "../commands/commands.ts";
import { withCount } from "../commands/counted.ts";
import { NAMES_OWN_PLACE, ownPathReader } from "../commands/own-folder.ts";
import { bundleSourceOf, type TextDocument } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { Script, scriptsOf, statedNodeOf } from "../content/scripts.ts";
import type { RuleContext } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

const URL_AS_PATH =
  /\bnew URL\((?:[^()]{0,200},\s*)?import\.meta\.url\s*\)\s*\.pathname\b|\bimport\.meta\.url\.(?:slice|substring)\(7\)/;
const PATHNAME_LATER =
  /\{ *pathname\b[^}\n]{0,40}\} *= *new URL\([^()]{0,200}import\.meta\.url|\b(\w+) *= *new URL\([^()]{0,200}import\.meta\.url\s*\)(?=[\s\S]{0,400}?\b\1\.pathname\b)/;
const CUT_SCHEME = /\bimport\.meta\.url\.replace\(\s*["'/^]+file:/;
const NEW_IN_NODE_20 =
  /\bimport\.meta\.(?:dirname|filename)\b|\b(?:dirname|filename)(?=[\w\s,:]{0,80}\} *= *import\.meta\b(?!\.))/;
const ONLY_IN_BUN = /\bimport\.meta\.(?:dir|path)\b(?! *(?:\?|\|\|))/;
const HAS_FALLBACK = /\bimport\.meta\.(?:dirname|filename)\s*(?:\?|\|\||&&|[=!]=)|(?:typeof |if \(!?)import\.meta\./;
const COMMONJS_NAME = /(?<![\w$.])__(?:dir|file)name\b/g;
// These do not mind a value that is split, or do not split it.
const TAKES_ANY_WORDS = /^(?:echo|printf|basename|\[\[|case|log\w*|usage|die|:)$/;

const FROM_URL: Message = {
  en: "Use fileURLToPath(import.meta.url) from node:url, and dirname of that for the folder.",
  zh: "请使用 node:url 的 fileURLToPath(import.meta.url)，再对它取 dirname 得到目录。",
};

const runs = (script: string) => withBody("Run `node scripts/where.mjs`.", { "scripts/where.mjs": script });

export const scriptOwnFolder: Rule = {
  id: "script-own-folder",
  scope: "content",
  severity: "warn",
  summary: { en: "A script finds its own folder anywhere", zh: "脚本在任何位置都能找到自身目录" },
  explanation: {
    en: 'Skills are installed in folders such as `Application Support`. There a URL\'s `pathname` has `%20` for the space, and a shell splits an unquoted `$(dirname "$0")` in two. `import.meta.dirname` needs Node 20.11, which is fine if the skill says so. An ES module has no `__dirname` at all, which is an error.',
    zh: '技能可能被装进 `Application Support` 这样的目录。此时 URL 的 `pathname` 会把空格写成 `%20`，shell 则会把未加引号的 `$(dirname "$0")` 拆成两段。`import.meta.dirname` 需要 Node 20.11，技能写明了这一点就不会报告。ES 模块中根本没有 `__dirname`，这属于错误。',
  },
  examples: {
    bad: runs('console.log(new URL(".", import.meta.url).pathname);\n'),
    good: runs(
      'import { fileURLToPath } from "node:url";\n\nconsole.log(fileURLToPath(new URL(".", import.meta.url)));\n',
    ),
  },
  *check(context) {
    for (const script of scriptsOf(context)) {
      const finding = commonJsName(script) ?? urlAsPath(script) ?? onlyInBun(script) ?? tooNew(context, script);
      if (finding) yield { file: script.file, hint: FROM_URL, ...finding };
    }
    // The build deals with the other two in what it bundles.
    const source = bundleSourceOf(context.skill);
    const inSource = source && urlAsPath(new Script(source, undefined));
    if (inSource) yield { file: source.file, hint: FROM_URL, ...inSource };
    for (const document of commandDocumentsOf(context)) {
      if (!document.isMarkdown && NAMES_OWN_PLACE.test(document.text)) yield* unquotedFolder(document);
    }
  },
};

const rangeOf = ({ 0: found, index }: RegExpExecArray): Range => [index, index + found.length];

function commonJsName(script: Script): Finding | undefined {
  const { file, text, packageJson } = script;
  if (!/__(?:dir|file)name/.test(text) || !/\.m?js$/.test(file)) return undefined;
  const { code } = script;
  if (!file.endsWith(".mjs") && packageJson?.type !== "module" && !/^(?:import [\w{*]|export )/m.test(code))
    return undefined;
  const isSupplied = (name: string): boolean =>
    new RegExp(
      String.raw`(?:\b(?:const|let|var|typeof|as) |\.)${name}\b|${name}\s*=(?!=)|[{,]\s*${name}\s*(?:,[\w\s,]{0,80})?\}|(?:function\s*\w*\([\w\s,]{0,80})${name}`,
    ).test(code);
  const lacking = ["__dirname", "__filename"].filter((name) => !isSupplied(name));
  const use = [...code.matchAll(COMMONJS_NAME)].find(([name]) => lacking.includes(name));
  if (!use) return undefined;
  return {
    range: rangeOf(use),
    severity: "error",
    message: { en: `${file} is an ES module, which has no ${use[0]}.`, zh: `${file} 是 ES 模块，其中没有 ${use[0]}。` },
  };
}

function urlAsPath(script: Script): Finding | undefined {
  const { text } = script;
  if (!text.includes("import.meta.url") || /\bdecodeURI|%20/.test(text)) return undefined;
  const match = URL_AS_PATH.exec(text) ?? PATHNAME_LATER.exec(text) ?? CUT_SCHEME.exec(text);
  // In a comment or a string it is only text. Its last name alone holds no folder.
  if (
    !match ||
    script.code[match.index] !== text[match.index] ||
    /basename\($/.test(text.slice(Math.max(0, match.index - 9), match.index))
  )
    return undefined;
  return {
    range: rangeOf(match),
    message: {
      en: "This is part of a URL, which is no path on Windows or in a folder whose name has a space.",
      zh: "这是 URL 的一部分；在 Windows 上，或目录名含空格时，它不是有效的路径。",
    },
  };
}

function onlyInBun(script: Script): Finding | undefined {
  const match = !script.file.endsWith("ts") && ONLY_IN_BUN.test(script.text) && ONLY_IN_BUN.exec(script.code);
  if (!match) return undefined;
  const message = {
    en: `${match[0]} is Bun's, and undefined in Node.`,
    zh: `${match[0]} 是 Bun 特有的，在 Node 中是 undefined。`,
  };
  return { range: rangeOf(match), message };
}

function tooNew(context: RuleContext, script: Script): Finding | undefined {
  // Whatever runs TypeScript is newer.
  if (!NEW_IN_NODE_20.test(script.text) || script.file.endsWith("ts") || HAS_FALLBACK.test(script.code))
    return undefined;
  const match = NEW_IN_NODE_20.exec(script.code);
  if (!match || statedNodeOf(context, script) >= 20) return undefined;
  return {
    range: rangeOf(match),
    message: {
      en: `${match[0]} is undefined before Node 20.11.`,
      zh: `在 Node 20.11 之前，${match[0]} 的值是 undefined。`,
    },
    hint: {
      en: "Use fileURLToPath(import.meta.url), or say under compatibility which Node the skill needs.",
      zh: "请使用 fileURLToPath(import.meta.url)，或在 compatibility 中写明技能所需的 Node 版本。",
    },
  };
}

function* unquotedFolder(script: TextDocument): Generator<Finding> {
  // Zsh splits no variable, and with its own IFS a script may not either.
  if (script.file.endsWith(".zsh") || /^#!.*zsh|^IFS=\S+$/m.test(script.text)) return;
  const ownPathOf = ownPathReader(script);
  const split = commandsAround(script, 0).flatMap(({ program, words, assignments, script: run, args }) => {
    const isTest = words.some(({ text }) => text.endsWith("]]"));
    const operands = TAKES_ANY_WORDS.test(program) || isTest ? [] : [...(run ? [run] : []), ...args];
    return operands.filter((word) => word.splits && !assignments.includes(word) && ownPathOf(word.text));
  });
  if (!split[0]) return;
  const message = {
    en: "The script's own path is not in quotes, so it falls apart in a folder whose name has a space.",
    zh: "脚本自身的路径没有加引号，目录名含空格时会被拆开。",
  };
  yield {
    file: script.file,
    range: split[0].range,
    message: withCount(message, split.length),
    hint: { en: 'Quote each use: "$(dirname "$0")".', zh: '请给每一处加上引号："$(dirname "$0")"。' },
  };
}
