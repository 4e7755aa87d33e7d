import { fileOf } from "../../core/files.ts";
import type { Message } from "../../core/locale.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import { type Skill, skillOf } from "../../skill/skill.ts";
import { isHarmless, keyPosition, type LenientSkill, readLeniently, tidyBody } from "../../source/lenient.ts";
import { announce, type DiscoveryFinding, errorOf, unusableSkill } from "./findings.ts";
import { NAME_PATTERN, type SkillFrontmatter } from "./frontmatter.ts";

export interface ParsedSkill {
  frontmatter: SkillFrontmatter;
  /** Trimmed, with LF line ends. */
  body: string;
}

const INVALID = { code: "invalid_skill" } as const;

/** Reads the text of one SKILL.md. Throws `invalid_skill` where it cannot be used, and with `strict` for any fault. */
export function parseSkill(raw: string, { strict = false }: { strict?: boolean | undefined } = {}): ParsedSkill {
  const read = readOrThrow(skillOf(new Map([[ENTRY_FILE, fileOf(raw)]]), { folderName: "" }), ENTRY_FILE);
  announce(toleratedFaults(read, "", ENTRY_FILE), strict);
  return { frontmatter: read.frontmatter, body: tidyBody(read.manifest.body) };
}

/** Throws a SkillError for a skill that no agent could use. `file` is the path of its entry file. */
export function readOrThrow(skill: Skill, file: string): LenientSkill {
  const read = readLeniently(skill, file);
  if ("rule" in read) throw errorOf(unusableSkill(read));
  return read;
}

/** The faults that a lenient reading got past. Strict mode throws for most of them. */
export function toleratedFaults(skill: LenientSkill, folderName: string, file: string): DiscoveryFinding[] {
  const { manifest, frontmatter, retypedKeys } = skill;
  const { name } = frontmatter;
  const { bytes, data } = manifest;
  const findings = manifest.problems.map((problem): DiscoveryFinding => {
    return { ...problem, severity: "warn", file, fatal: isHarmless(problem, manifest) ? undefined : INVALID };
  });
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) {
    findings.push({ rule: "bom", severity: "info", file, message: BOM, start: { line: 1, column: 1 } });
  }
  const fault = (field: string, rule: DiscoveryFinding["rule"], message: Message): DiscoveryFinding => {
    return { rule, message, file, start: keyPosition(manifest, field), severity: "warn", field, fatal: INVALID };
  };
  if (typeof data.name !== "string" || !NAME_PATTERN.test(data.name.trim())) {
    findings.push(fault("name", "name-invalid", oddName(name, manifest.name)));
  }
  for (const key of retypedKeys) findings.push(fault(key, "field-type", wrongType(key, frontmatter[key])));
  if (folderName && name !== folderName) {
    findings.push({ ...fault("name", "name-matches-dir", mismatch(name, folderName)), fatal: undefined });
  }
  return findings;
}

const BOM: Message = {
  en: "The file starts with a byte order mark, which some agents refuse.",
  zh: "文件以字节顺序标记（BOM）开头，部分智能体会拒绝加载。",
};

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
