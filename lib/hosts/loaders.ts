import type { Decoding } from "./decode.ts";
import { type Dialect, JS_YAML_3, JS_YAML_4, SERDE_FIELDS, SERDE_VALUE, YAML_1_2 } from "./dialects.ts";
import { blockColonValues, type Fallback, quoteFailingLine, quoteProse, scanLines } from "./fallbacks.ts";
import {
  type Fences,
  LINE_PREFIX,
  TRIMMED_LINE,
  WHOLE_LINE,
  WHOLE_LINE_ANY_END,
  WHOLE_LINE_ASCII,
  WITH_LANGUAGE,
} from "./fences.ts";
import { BOOLEAN, type FieldRules, type Length, MAP, type NameRule, orEmpty, TEXT, TEXT_OR_TEXTS } from "./fields.ts";
import { type HostId, SPEC_KEYS } from "./table.ts";

/** An upload must also hold exactly one SKILL.md. */
export interface UploadLimits {
  readonly files: number;
  readonly megabytes: number;
}

/** One host's way from a file to a skill, in the order of its steps. */
export interface Loader extends FieldRules {
  /** Other names than SKILL.md that the host reads. */
  readonly otherEntries?: RegExp;
  readonly reservedFolder?: string;
  readonly maxBytes?: number;
  readonly decoding: Decoding;
  readonly fences: Fences;
  readonly dialect: Dialect;
  readonly fallback?: Fallback;
  /** Frontmatter that is absent or does not parse counts as empty. */
  readonly frontmatterOptional?: true;
  /** Makes text of a name or a description of any other type. */
  readonly coerces?: true;
  /** A file of the skill in which `policy.allow_implicit_invocation: false` hides it. */
  readonly policyFile?: string;
  readonly upload?: UploadLimits;
}

const NAME_LENGTH: Length = { max: 64, unit: "code-points" };
const DESCRIPTION_LENGTH: Length = { max: 1024, unit: "code-points" };
const TRUE_WORDS = /^(?:true|yes|on|1)$/i;
const SPEC_NAME: NameRule = {
  absent: "drop",
  length: NAME_LENGTH,
  pattern: {
    test: /^[a-z0-9-]+$/,
    wording: { en: "lower-case letters, digits and hyphens", zh: "小写字母、数字和连字符" },
  },
  equalsFolder: true,
};

function firstThreeLines(body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  const prose = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return prose.slice(0, 3).join(" ").slice(0, 1024);
}

function firstParagraph(body: string): string {
  const [paragraph = ""] = body.trim().split(/\n[^\S\n]*\n/, 1);
  return paragraph.replace(/^#+ /, "").trim();
}

/** For the steps on which a host's docs are silent. */
const UNREMARKABLE = { decoding: "lenient", fences: WHOLE_LINE, dialect: YAML_1_2, types: [] } as const;

export const LOADERS: Readonly<Record<HostId, Loader>> = {
  codex: {
    decoding: "strict",
    fences: TRIMMED_LINE,
    dialect: SERDE_FIELDS,
    fallback: quoteProse,
    types: [
      [["name"], orEmpty(TEXT)],
      [["metadata"], orEmpty(MAP)],
      [["metadata", "short-description"], orEmpty(TEXT)],
    ],
    name: { absent: "folder", length: NAME_LENGTH },
    description: { absent: "drop", refusesBlank: true },
    blanks: "collapse",
    policyFile: "agents/openai.yaml",
  },
  gemini: {
    decoding: "by-mark",
    fences: WHOLE_LINE_ASCII,
    dialect: JS_YAML_4,
    fallback: scanLines,
    types: [],
    name: { absent: "drop", hyphenates: /[:\\/<>*?"|]/g },
    description: { absent: "drop" },
  },
  copilot: {
    maxBytes: 1_048_576,
    decoding: "lenient",
    fences: WHOLE_LINE,
    dialect: SERDE_VALUE,
    types: [
      [["name"], TEXT],
      [["description"], TEXT],
      [["allowed-tools"], TEXT_OR_TEXTS],
      [["argument-hint"], orEmpty(TEXT)],
      [["user-invocable"], BOOLEAN],
      [["disable-model-invocation"], BOOLEAN],
    ],
    name: {
      absent: "folder",
      blank: "drop",
      length: NAME_LENGTH,
      pattern: {
        test: /^[A-Za-z0-9][\w.: -]*$/,
        wording: {
          en: "ASCII letters and digits and, after the first, spaces and - _ . :",
          zh: " ASCII 字母和数字，首字符之后还可以有空格和 - _ . :",
        },
      },
      hyphenates: / /g,
    },
    description: { absent: firstThreeLines, length: { max: 1024, unit: "utf-16" } },
  },
  opencode: {
    decoding: "lenient",
    fences: WITH_LANGUAGE,
    dialect: JS_YAML_3,
    fallback: blockColonValues,
    types: [[["description"], TEXT]],
    name: { absent: "drop", blank: "keep" },
    description: { absent: "hide" },
  },
  pi: {
    otherEntries: /\.md$/,
    decoding: "lenient",
    fences: LINE_PREFIX,
    dialect: YAML_1_2,
    types: [],
    name: { absent: "folder" },
    description: { absent: "drop", refusesBlank: true },
  },
  openclaw: {
    maxBytes: 256_000,
    decoding: "lenient",
    fences: WHOLE_LINE_ANY_END,
    dialect: YAML_1_2,
    fallback: quoteFailingLine,
    coerces: true,
    types: [],
    name: { absent: "folder" },
    description: { absent: "drop", refusesBlank: true },
    blanks: "trim",
    truthy: TRUE_WORDS,
  },
  "claude-code": {
    ...UNREMARKABLE,
    reservedFolder: "synced",
    fallback: quoteProse,
    frontmatterOptional: true,
    name: { absent: "folder" },
    description: { absent: firstParagraph },
    truthy: TRUE_WORDS,
  },
  "claude-ai": {
    ...UNREMARKABLE,
    onlyKeys: SPEC_KEYS,
    upload: { files: 200, megabytes: 30 },
    name: { ...SPEC_NAME, reservedWords: ["anthropic", "claude"] },
    description: { absent: "drop", refusesBlank: true, length: DESCRIPTION_LENGTH, refusesTags: true },
    blanks: "trim",
  },
  cursor: {
    ...UNREMARKABLE,
    name: { absent: "folder" },
    description: { absent: "drop", refusesBlank: true },
  },
  vscode: {
    ...UNREMARKABLE,
    name: SPEC_NAME,
    description: { absent: "drop", refusesBlank: true, length: DESCRIPTION_LENGTH },
    blanks: "trim",
  },
};
