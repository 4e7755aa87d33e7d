import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { pathProblem } from "../core/paths.ts";
import { neverContent } from "./shipping.ts";

const MAX_NAME_LENGTH = 64;

/** Says how `name` breaks the spec's rule for names, if it does. */
export function nameProblem(name: string): Message | undefined {
  if (name === "") return { en: "it is empty", zh: "名称为空" };
  if (/[A-Z]/.test(name)) return { en: "it has capital letters", zh: "含有大写字母" };
  const stray = /[^a-z0-9-]/u.exec(name)?.[0];
  if (stray) return { en: `it holds ${JSON.stringify(stray)}`, zh: `含有字符 ${JSON.stringify(stray)}` };
  if (name.length > MAX_NAME_LENGTH) {
    return { en: `it is longer than ${MAX_NAME_LENGTH} characters`, zh: `长度超过 ${MAX_NAME_LENGTH} 个字符` };
  }
  if (/^-|-$/.test(name)) return { en: "it starts or ends with a hyphen", zh: "以连字符开头或结尾" };
  return name.includes("--") ? { en: "it has two hyphens in a row", zh: "含有连续的连字符" } : undefined;
}

/** Whether a skill's folder may be called so. Looser than the spec's rule, since hosts load `My_Skill` too. */
export function isSkillFolderName(name: string): boolean {
  if (Buffer.byteLength(name) > LIMITS.nameBytes || pathProblem(name)) return false;
  return !/^\.|[/:*?"<>|]/.test(name) && !neverContent(name);
}

/** The nearest valid name: `My PDF_Tools` gives `my-pdf-tools`. Undefined where nothing of it is left. */
export function toValidName(text: string): string | undefined {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, MAX_NAME_LENGTH)
    .replace(/-$/, "");
}

export function nameHint(name: string): Message {
  const example = toValidName(name) ?? "daily-report";
  return {
    en: `Use up to ${MAX_NAME_LENGTH} lower-case letters, digits and single hyphens, such as ${example}.`,
    zh: `请使用小写字母、数字和单个连字符，最多 ${MAX_NAME_LENGTH} 个字符，例如 ${example}。`,
  };
}
