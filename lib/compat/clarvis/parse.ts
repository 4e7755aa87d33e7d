import * as v from "valibot";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { fileOf } from "../../core/files.ts";
import type { Message } from "../../core/locale.ts";
import type { Field } from "../../skill/frontmatter.ts";
import { ENTRY_FILE, fieldOf, type Manifest } from "../../skill/manifest.ts";
import { type Skill, skillOf } from "../../skill/skill.ts";
import { announce, errorOf, type Finding } from "./findings.ts";
import { type SkillFrontmatter, skillFrontmatterSchema } from "./frontmatter.ts";

export interface ParsedSkill {
  frontmatter: SkillFrontmatter;
  /** Trimmed, with LF line ends. */
  body: string;
}

/** The skill with the liberties that were taken to read it, or why no agent could use it. */
export type Reading =
  | { readonly parsed: ParsedSkill; readonly findings: readonly Finding[] }
  | { readonly parsed: undefined; readonly findings: readonly [Finding] };

const INVALID = { code: "invalid_skill" } as const;

/** Reads the text of one SKILL.md. Throws `invalid_skill` where it cannot be used, and with `strict` for any fault. */
export function parseSkill(raw: string, { strict = false }: { strict?: boolean | undefined } = {}): ParsedSkill {
  const { parsed, findings } = readSkill(skillOf(new Map([[ENTRY_FILE, fileOf(raw)]]), { folderName: "" }), ENTRY_FILE);
  if (!parsed) throw errorOf(findings[0]);
  announce(findings, strict);
  return parsed;
}

/** Reads a skill as the most tolerant hosts do. `file` names its entry file. */
export function readSkill({ manifest, problems, folderName }: Skill, file: string): Reading {
  const skip = (finding: Finding): Reading => ({ parsed: undefined, findings: [{ ...finding, severity: "error" }] });
  if (!manifest) {
    const problem = problems[0] as Diagnostic;
    return skip({ ...problem, file, fatal: problem.rule === "unreadable" ? { code: "io_error" } : INVALID });
  }
  const findings = formFindings(manifest, file);
  const faulty = (field: string, rule: string, message: Message): Finding => {
    const at = fieldOf(manifest, field)?.keyRange[0];
    const start = at === undefined ? undefined : manifest.locate(at);
    return { rule, severity: "warn", message, file, start, field, fatal: INVALID };
  };

  const broken = findings.find(({ fatal }) => fatal);
  const { description } = manifest;
  if (broken && (!description || manifest.frontmatter?.fields.some(isCutShort))) return skip(broken);
  const name = isUsableName(manifest.name) ? manifest.name : folderName;
  if (!name) return skip(faulty("name", "name-invalid", NO_NAME));
  if (!description) return skip(faulty("description", "description-missing", noDescription(manifest)));

  const frontmatter: SkillFrontmatter = { ...manifest.data, name, description };
  const issues = v.safeParse(skillFrontmatterSchema, manifest.data).issues ?? [];
  for (const key of new Set(issues.map((issue) => String(issue.path?.[0].key)))) {
    if (key === "name") findings.push(faulty(key, "name-invalid", oddName(name, manifest.name)));
    else {
      const value = key === "description" ? description : coerce(key, manifest);
      if (value === undefined) delete frontmatter[key];
      else frontmatter[key] = value;
      findings.push(faulty(key, "field-type", wrongType(key, value)));
    }
  }
  if (folderName && name !== folderName) {
    findings.push({ ...faulty("name", "name-matches-dir", mismatch(name, folderName)), fatal: undefined });
  }
  return { parsed: { frontmatter, body: tidyBody(manifest.body) }, findings };
}

export const tidyBody = (body: string): string => body.trim().replaceAll("\r\n", "\n");

/** Of the encoding, the fences and the YAML. */
function formFindings({ problems, frontmatter, text, bytes }: Manifest, file: string): Finding[] {
  const blankAbove = frontmatter !== undefined && text.slice(0, frontmatter.opensAt).trim() === "";
  const findings = problems.map((problem): Finding => {
    const harmless = problem.rule === "frontmatter-fence" && blankAbove;
    return { ...problem, severity: "warn", file, fatal: harmless ? undefined : INVALID };
  });
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
    findings.push({ rule: "bom", severity: "info", file, message: BOM, start: { line: 1, column: 1 } });
  }
  return findings;
}

/** `[beta] Converts units` is text that YAML stumbles over. A list that never ends is a broken file. */
function isCutShort({ key, value, recovered }: Field): boolean {
  return !!recovered && (key === "name" || key === "description") && /^(?:\[[^\]]*|\{[^}]*)$/.test(String(value));
}

/** Callers put names into paths and prompts, so one that could leave either gives way to the folder's. */
function isUsableName(name: string | undefined): name is string {
  return name !== undefined && !/[/\\\p{Cc}]|^\.+$/u.test(name);
}

/** What the author meant by a value of the wrong type: `version: 1.0` is the text "1.0". */
function coerce(key: string, manifest: Manifest): unknown {
  const field = fieldOf(manifest, key);
  if (!field || field.value === null) return undefined;
  const { value, valueRange } = field;
  if (key === "user-invocable") return !/^(?:false|no|off|0)$/i.test(String(value).trim());
  if (key.endsWith("tools")) return [value].flat().filter((tool) => typeof tool === "string");
  return manifest.text.slice(...valueRange).trim();
}

const BOM: Message = {
  en: "The file starts with a byte order mark, which some agents refuse.",
  zh: "文件以字节顺序标记（BOM）开头，部分智能体会拒绝加载。",
};
const NO_NAME: Message = {
  en: "The frontmatter needs a name, with no slash in it.",
  zh: "frontmatter 需要 name，且其中不能含有斜杠。",
};

function noDescription({ data }: Manifest): Message {
  const key = Object.keys(data).find((key) => key !== "description" && key.toLowerCase() === "description");
  if (!key) return { en: "The frontmatter has no description.", zh: "frontmatter 缺少 description。" };
  return { en: `The key "${key}" must be in lower case.`, zh: `键名“${key}”必须小写。` };
}

function oddName(name: string, written: string | undefined): Message {
  if (name !== written) {
    return {
      en: `The name is missing or cannot be used, so the folder's name "${name}" stands in.`,
      zh: `name 缺失或无法使用，已改用文件夹名“${name}”。`,
    };
  }
  return {
    en: `The name "${name}" should be a string of letters, digits, ".", "_" and "-".`,
    zh: `name“${name}”应是由字母、数字、“.”、“_”和“-”组成的字符串。`,
  };
}

function wrongType(key: string, value: unknown): Message {
  if (value === undefined) return { en: `"${key}" is empty.`, zh: `“${key}”的值为空。` };
  const shown = JSON.stringify(value);
  return {
    en: `"${key}" has the wrong type, and is read as ${shown}.`,
    zh: `“${key}”的类型不对，已按 ${shown} 读取。`,
  };
}

function mismatch(name: string, folderName: string): Message {
  return {
    en: `The name "${name}" does not match the directory "${folderName}".`,
    zh: `name“${name}”与文件夹名“${folderName}”不一致。`,
  };
}
