// Reads a SKILL.md as the most tolerant hosts do, for whoever uses skills rather than judges them.
import type { Diagnostic, Position } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import type { Field } from "../skill/frontmatter.ts";
import { fieldOf, type Manifest } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";

/** The whole frontmatter, with a name and a description that can be used, and the known keys in their types. */
export interface LenientFrontmatter {
  name: string;
  description: string;
  "user-invocable"?: boolean | undefined;
  "allowed-tools"?: string[] | string | undefined;
  tools?: string[] | string | undefined;
  [key: string]: unknown;
}

export interface LenientSkill {
  readonly manifest: Manifest;
  readonly frontmatter: LenientFrontmatter;
  /** The keys whose values had another type. An empty one is gone from the frontmatter. */
  readonly retypedKeys: readonly string[];
}

const isText = (value: unknown): boolean => typeof value === "string";
const isTools = (value: unknown): boolean => isText(value) || (Array.isArray(value) && value.every(isText));

const TYPED_KEYS = Object.entries({
  version: isText,
  license: isText,
  "argument-hint": isText,
  "user-invocable": (value: unknown) => typeof value === "boolean",
  "allowed-tools": isTools,
  tools: isTools,
});

/** The skill, or the error that keeps it from use. `file` is the path of its entry file, for that error. */
export function readLeniently({ manifest, problems, folderName }: Skill, file: string): LenientSkill | Diagnostic {
  if (!manifest) return { ...(problems[0] as Diagnostic), severity: "error", file };
  const { description, data } = manifest;
  const broken = manifest.problems.find((problem) => !isHarmless(problem, manifest));
  if (broken && (!description || manifest.frontmatter?.fields.some(isCutShort))) return { ...broken, file };
  const name = isUsableName(manifest.name) ? manifest.name : folderName;
  if (!name)
    return { rule: "name-invalid", severity: "error", message: NO_NAME, file, start: keyPosition(manifest, "name") };
  if (!description) {
    const start = keyPosition(manifest, "description");
    return { rule: "description-missing", severity: "error", message: noDescription(manifest), file, start };
  }

  const frontmatter: LenientFrontmatter = { ...data, name, description };
  const retypedKeys = isText(data.description) ? [] : ["description"];
  for (const [key, hasItsType] of TYPED_KEYS) {
    if (data[key] === undefined || hasItsType(data[key])) continue;
    retypedKeys.push(key);
    frontmatter[key] = coerce(key, manifest);
    if (frontmatter[key] === undefined) delete frontmatter[key];
  }
  return { manifest, frontmatter, retypedKeys };
}

/** Blank lines above the frontmatter leave no doubt about what was meant. */
export function isHarmless({ rule }: Diagnostic, manifest: Manifest): boolean {
  if (rule !== "frontmatter-fence" || !manifest.frontmatter) return false;
  return manifest.text.slice(0, manifest.frontmatter.opensAt).trim() === "";
}

/** Undefined where the frontmatter lacks the key. */
export function keyPosition(manifest: Manifest, key: string): Position | undefined {
  const offset = fieldOf(manifest, key)?.keyRange[0];
  return offset === undefined ? undefined : manifest.locate(offset);
}

export const tidyBody = (body: string): string => body.trim().replaceAll("\r\n", "\n");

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

const NO_NAME: Message = {
  en: "The frontmatter needs a name, with no slash in it.",
  zh: "frontmatter 需要 name，且其中不能含有斜杠。",
};

function noDescription({ data }: Manifest): Message {
  const key = Object.keys(data).find((key) => key !== "description" && key.toLowerCase() === "description");
  if (!key) return { en: "The frontmatter has no description.", zh: "frontmatter 缺少 description。" };
  return { en: `The key "${key}" must be in lower case.`, zh: `键名“${key}”必须小写。` };
}
