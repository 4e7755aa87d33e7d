import { posix } from "node:path";
import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import type { Range } from "../../core/diagnostic.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Message } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import type { Skill } from "../../skill/skill.ts";
import { parseYamlDocument, repeatedKeyIn } from "../../skill/yaml-document.ts";
import { skillTexts } from "../context.ts";
import { withFields } from "../manifest/fields.ts";
import type { Finding, Rule } from "../rule.ts";

const FILE = "agents/openai.yaml";
const MISNAMED = ["agents/openai.yml", "agent/openai.yaml", "openai.yaml"];
const SECTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ["interface", ["display_name", "short_description", "icon_small", "icon_large", "brand_color", "default_prompt"]],
  ["policy", ["allow_implicit_invocation", "products"]],
  ["dependencies", ["tools"]],
]);
const PRODUCT = /^(?:codex|chatgpt|atlas|CODEX|CHATGPT|ATLAS)$/;

const withFile = (text: string) => ({ ...withFields("license: MIT"), [FILE]: text });

export const openaiYaml: Rule = {
  id: "openai-yaml",
  scope: "content",
  severity: "warn",
  onlyFor: "codex",
  summary: { en: "Codex can use agents/openai.yaml", zh: "agents/openai.yaml 必须能被 Codex 使用" },
  explanation: {
    en: "For invalid YAML or one value of the wrong type, Codex ignores the whole file and loads the skill without it, so a skill that was meant to be hidden is offered. It also ignores a key outside its section: `interface`, `policy` or `dependencies`. A `policy.products` without `codex` hides the skill. Icons are paths from the skill's folder.",
    zh: "只要 YAML 无效或有一个值类型不对，Codex 就会忽略整个文件并照常加载技能，本想隐藏的技能因此会被提供给模型。不在所属小节（`interface`、`policy` 或 `dependencies`）中的键也会被忽略。`policy.products` 不含 `codex` 时技能会被隐藏。图标的路径从技能的文件夹算起。",
  },
  examples: {
    bad: withFile("allow_implicit_invocation: false\n"),
    good: withFile("policy:\n  allow_implicit_invocation: false\n"),
  },
  *check({ skill }) {
    const file = skill.files.get(FILE);
    const misnamed = file ? undefined : MISNAMED.find((path) => skill.files.has(path));
    if (misnamed && /^(?:interface|policy):/m.test(skillTexts(skill).textAt(misnamed))) {
      const message = { en: `Codex does not read ${misnamed}.`, zh: `Codex 不会读取 ${misnamed}。` };
      yield { file: misnamed, message, hint: { en: `Rename it to ${FILE}.`, zh: `请把它重命名为 ${FILE}。` } };
    }
    if (!file || file.size > LIMITS.frontmatterBytes) return;
    for (const finding of findingsIn(skillTexts(skill).textAt(FILE), skill)) yield { ...finding, file: FILE };
  },
};

const rangeOf = ({ range }: ParsedNode): Range => [range[0], range[1]];
const isEmpty = (node: ParsedNode | null): boolean => node === null || (isScalar(node) && node.value === null);

function ignored(range: Range, why: Message, hint: Message): Finding {
  return {
    range,
    hint,
    message: { en: `Codex ignores the whole file: ${why.en}.`, zh: `Codex 会忽略整个文件：${why.zh}。` },
  };
}

function wrongType(node: ParsedNode, key: string, en: string, zh: string): Finding {
  const why = { en: `${key} has the wrong type`, zh: `${key} 的类型不对` };
  return ignored(rangeOf(node), why, { en: `Make it ${en}.`, zh: `它应为${zh}。` });
}

function* findingsIn(text: string, skill: Skill): Generator<Finding> {
  const document = parseYamlDocument(text);
  const [error] = document.errors;
  if (error) {
    const why = { en: `it is not valid YAML (${error.message})`, zh: `它不是有效的 YAML（${error.message}）` };
    return yield ignored(error.pos, why, {
      en: "Quote each text, and check the indentation.",
      zh: "请给文本加上引号，并检查缩进。",
    });
  }
  const repeated = repeatedKeyIn(document);
  if (repeated) {
    const why = { en: `${repeated.key} appears twice`, zh: `${repeated.key} 出现了两次` };
    return yield ignored(repeated.range, why, { en: "Keep one.", zh: "请只保留一个。" });
  }
  const { contents } = document;
  if (!contents || isEmpty(contents)) return;
  if (!isMap(contents)) return yield wrongType(contents, FILE, "a map", "映射");
  yield* strayKeys(contents, [...SECTIONS.keys()]);
  for (const { key, value: section } of contents.items) {
    const known = SECTIONS.get(String(key));
    if (!known || !section || isEmpty(section) || isAlias(section)) continue;
    if (!isMap(section)) {
      yield wrongType(section, String(key), "a map", "映射");
      continue;
    }
    yield* strayKeys(section, known);
    for (const { key: name, value } of section.items) {
      if (known.includes(String(name)) && value && !isEmpty(value) && !isAlias(value))
        yield* valueFindings(String(name), value, skill);
    }
  }
}

/** The keys of one map that belong in another section are one mistake. */
function* strayKeys({ items }: YAMLMap.Parsed, known: readonly string[]): Generator<Finding> {
  let hasMisplaced = false;
  for (const { key } of items) {
    const name = String(key);
    if (!key || known.includes(name)) continue;
    // At the top, `tools` is more likely another program's key.
    const home = name === "tools" ? undefined : [...SECTIONS].find(([, keys]) => keys.includes(name))?.[0];
    const meant = closest(name.replace(/^policies$/, "policy"), known);
    const message = { en: `Codex ignores ${name} here.`, zh: `Codex 会忽略此处的 ${name}。` };
    if (home !== undefined && !hasMisplaced) {
      hasMisplaced = true;
      const hint = { en: `Move it under ${home}:, and any like it.`, zh: `请把它移到 ${home}: 之下，同类的键也一样。` };
      yield { range: rangeOf(key), message, hint };
    } else if (meant !== undefined) yield { range: rangeOf(key), message, hint: didYouMean(meant) };
  }
}

function* valueFindings(key: string, node: ParsedNode, { files }: Skill): Generator<Finding> {
  if (key === "allow_implicit_invocation") {
    if (!isScalar(node) || typeof node.value !== "boolean")
      yield wrongType(node, key, "true or false, with no quotes", "不带引号的 true 或 false");
  } else if (key === "tools") {
    if (!isSeq(node) || node.items.some(isScalar)) yield wrongType(node, key, "a list of maps", "映射的列表");
  } else if (key === "products") {
    const products = isSeq(node) ? node.items.map(String) : undefined;
    if (!products?.every((product) => PRODUCT.test(product))) {
      const why = { en: "products is not a list of products that it knows", zh: "products 不是它认识的产品列表" };
      yield ignored(rangeOf(node), why, {
        en: "List only codex, chatgpt and atlas.",
        zh: "只能列出 codex、chatgpt 和 atlas。",
      });
    } else if (products.length > 0 && !products.some((product) => /^codex$/i.test(product))) {
      yield {
        range: rangeOf(node),
        message: {
          en: "Codex does not offer the skill, since products leaves it out.",
          zh: "products 不含 codex，因此 Codex 不会提供该技能。",
        },
        hint: { en: "Add codex, or remove the key.", zh: "请加入 codex，或删除该键。" },
      };
    }
  } else if (!isScalar(node)) yield wrongType(node, key, "text in quotes", "带引号的文本");
  else if (key.startsWith("icon_")) {
    const path = posix.normalize(String(node.value));
    // A plugin's skills may share its icons.
    if (path === "." || path.startsWith("../") || files.has(path)) return;
    yield {
      range: rangeOf(node),
      message: {
        en: `The icon ${node.value} is not a file of the skill.`,
        zh: `图标 ${node.value} 不是该技能中的文件。`,
      },
      hint: { en: "Put it in assets/, or remove the key.", zh: "请把它放进 assets/，或删除该键。" },
    };
  }
}
