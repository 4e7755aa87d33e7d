import type { Range } from "../../core/diagnostic.ts";
import { nameOf } from "../../core/paths.ts";
import { commandDocumentsOf } from "../commands/commands.ts";
import { bundleSourceOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { Script, scriptsOf, statedNodeOf } from "../content/scripts.ts";
import type { RuleContext } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

const AS_TYPED = /\bargv(?:\[1\]|\.at\(1\))/;
const RESOLVED = /\bimport\.meta\.(?:url|filename)\b|\b__filename\b/;
// With these, the two sides agree through a link too.
const MENDED = /realpath|\bbasename\b|\.(?:endsWith|split)\(/i;
const JOINED_URL = /import\.meta\.url *[=!]==? *["'`]file:\/\/(?![^\n]*(?:encodeURI|\|\|))/;
const MAIN = "import.meta.main";
const REQUIRE_MAIN = "require.main";
const ASSIGNMENT = /\b(?:const|let|var)\s+([\w$]+)\s*=([^;\n]{1,200})/g;
const OPERAND_END = /&&|\|\||[;\n]| \? |\)\s*\{|(?<![=!])=(?!=)/;

const guarded = (path: string): string =>
  `import * as fs from "node:fs";\nimport { fileURLToPath } from "node:url";\n\nif (${path} === fileURLToPath(import.meta.url)) console.log("250 g");\n`;

export const scriptEntryGuard: Rule = {
  id: "script-entry-guard",
  scope: "content",
  severity: "warn",
  summary: { en: "A script's entry guard holds wherever it is run", zh: "脚本的入口判断在任何环境下都成立" },
  explanation: {
    en: "Node resolves links in `import.meta.url`, but not in `process.argv[1]`. Skills are often installed as links, and a script that compares the two then exits with 0 and does nothing. So does one that puts `file://` before a path with a space, or asks `import.meta.main` of Node 18 or 20. Under `recommended`, a script that the skill never names gets an info.",
    zh: "Node 会解析 `import.meta.url` 中的链接，却不会解析 `process.argv[1]` 中的。技能常以链接的形式安装，此时比较这两者的脚本会什么都不做，并以 0 退出。在含空格的路径前直接拼上 `file://`，或在 Node 18、20 上使用 `import.meta.main`，结果也一样。在 `recommended` 预设下，技能从未提到的脚本只给出提示。",
  },
  examples: {
    bad: withBody("Run `node scripts/weigh.mjs`.", { "scripts/weigh.mjs": guarded("process.argv[1]") }),
    good: withBody("Run `node scripts/weigh.mjs`.", {
      "scripts/weigh.mjs": guarded("fs.realpathSync(process.argv[1])"),
    }),
  },
  *check(context) {
    const source = bundleSourceOf(context.skill);
    for (const script of [...scriptsOf(context), ...(source ? [new Script(source, undefined)] : [])]) {
      const isBundled = script.file === source?.file;
      const finding =
        comparesPaths(script) ?? (isBundled ? undefined : (asksForMain(context, script) ?? asksRequire(script)));
      if (!finding) continue;
      const isNamed = [...commandDocumentsOf(context)].some(({ text }) => text.includes(nameOf(script.file)));
      const matters = isBundled || isNamed || context.settings.preset === "authoring";
      yield {
        ...finding,
        file: script.file,
        severity: matters ? "warn" : "info",
        hint: {
          en: "Compare realpathSync(process.argv[1]) with fileURLToPath(import.meta.url).",
          zh: "请比较 realpathSync(process.argv[1]) 与 fileURLToPath(import.meta.url)。",
        },
      };
    }
  },
};

function comparesPaths(script: Script): Finding | undefined {
  const { text } = script;
  if (!AS_TYPED.test(text) || !RESOLVED.test(text)) return undefined;
  const range = fragileGuard(script.code);
  if (range) {
    const message = {
      en: "This entry guard is false when the skill is reached through a symlink, so the script does nothing.",
      zh: "通过符号链接访问技能时，这个入口判断不成立，脚本将什么都不做。",
    };
    return { range, message };
  }
  const joined = JOINED_URL.exec(text);
  if (!joined || !script.code.startsWith("import", joined.index)) return undefined;
  const message = {
    en: "This entry guard is false on Windows and in a folder whose name has a space, so the script does nothing.",
    zh: "在 Windows 上，或目录名含空格时，这个入口判断不成立，脚本将什么都不做。",
  };
  return { range: [joined.index, joined.index + joined[0].length], message };
}

function asksRequire(script: Script): Finding | undefined {
  const { file, text, packageJson } = script;
  const isModule = file.endsWith(".mjs") || (file.endsWith(".js") && packageJson?.type === "module");
  const at =
    isModule && text.includes(REQUIRE_MAIN) && !/typeof (?:require|module)/.test(text)
      ? script.code.indexOf(REQUIRE_MAIN)
      : -1;
  if (at === -1) return undefined;
  const message = {
    en: `${file} is an ES module, where this entry guard throws.`,
    zh: `${file} 是 ES 模块，这个入口判断在其中会抛出异常。`,
  };
  return { range: [at, at + REQUIRE_MAIN.length], message };
}

function asksForMain(context: RuleContext, script: Script): Finding | undefined {
  // With a look at argv too, it has a fallback. TypeScript is run by Bun, Deno or a newer Node.
  if (!script.text.includes(MAIN) || script.file.endsWith("ts") || AS_TYPED.test(script.code)) return undefined;
  const at = script.code.search(/(?<!typeof )import\.meta\.main\b(?! *(?:\?\?|\|\||[=!]==? *(?:undefined|false)))/);
  if (at === -1 || statedNodeOf(context, script) >= 22) return undefined;
  const message = {
    en: `${MAIN} is undefined before Node 22.18, so there the script does nothing.`,
    zh: `在 Node 22.18 之前，${MAIN} 的值是 undefined，脚本将什么都不做。`,
  };
  return { range: [at, at + MAIN.length], message };
}

/** The first comparison of the path as typed with the resolved one, either of which may be held in a variable. */
function fragileGuard(code: string): Range | undefined {
  const [typedNames, resolvedNames] = [new Set<string>(), new Set<string>()];
  const holds = (source: RegExp, names: Set<string>, value: string): boolean =>
    source.test(value) || value.split(/[^\w$]+/).some((word) => names.has(word));
  const resolvesLinks = /realpath/i.test(code);
  // A function of the script's own may be what resolves the link.
  const mayResolve = (value: string): boolean =>
    MENDED.test(value) || (resolvesLinks && /\b(?!resolve|pathToFileURL|URL|if)\w+\(/.test(value));
  const isTyped = (value: string): boolean => holds(AS_TYPED, typedNames, value) && !mayResolve(value);
  const isResolved = (value: string): boolean => holds(RESOLVED, resolvedNames, value);

  for (const [, name = "", value = ""] of code.matchAll(ASSIGNMENT)) {
    if (isTyped(value)) typedNames.add(name);
    else if (isResolved(value)) resolvedNames.add(name);
  }
  for (const { 0: operator, index } of code.matchAll(/[=!]==?/g)) {
    const end = index + operator.length;
    const [before, after] = [code.slice(Math.max(0, index - 120), index), code.slice(end, end + 120)];
    const left = before.trimEnd().split(OPERAND_END).at(-1) ?? "";
    const right = after.trimStart().split(OPERAND_END, 1)[0] ?? "";
    if (!((isTyped(left) && isResolved(right)) || (isResolved(left) && isTyped(right)))) continue;
    // One of several tests may be enough.
    if (!/\|\|[^;{]*(?:endsWith|realpath)/.test(after) && !/import\.meta\.main/.test(before)) return [index, end];
  }
  return undefined;
}
