import type { Range } from "../../core/diagnostic.ts";
import { closest } from "../../core/suggest.ts";
import { HOST_IDS, HOSTS, SPEC_KEYS } from "../../hosts/table.ts";
import type { Field } from "../../skill/frontmatter.ts";
import { fieldOf, type Manifest } from "../../skill/manifest.ts";
import type { Example } from "../rule.ts";

/** The spec's keys, then those that some host defines. */
export const KNOWN_KEYS: ReadonlySet<string> = new Set([
  ...SPEC_KEYS,
  ...HOST_IDS.flatMap((host) => Object.keys(HOSTS[host].extraKeys)),
]);

/** One field for each key. Of a repeated key, the last counts. */
export function distinctFields({ frontmatter }: Manifest): readonly Field[] {
  const fields = frontmatter?.fields ?? [];
  return frontmatter?.errors.length ? [...new Map(fields.map((field) => [field.key, field])).values()] : fields;
}

/** Where some words stand in a field's value. Where quoting hides them, it is the key. */
export function rangeInField({ text }: Manifest, { keyRange, valueRange }: Field, words: string): Range {
  const index = text.slice(...valueRange).indexOf(words);
  return index === -1 ? keyRange : [valueRange[0] + index, valueRange[0] + index + words.length];
}

/** The name or the description, unless it is a list or a map, which is a fault of its own. */
export function textField(manifest: Manifest, key: "name" | "description"): string | undefined {
  return typeof manifest.data[key] === "object" ? undefined : manifest[key];
}

/** The known key that an unknown one stands for. None does if the frontmatter has that key too. */
export function meantKey({ data }: Manifest, key: string): string | undefined {
  const meant = KNOWN_KEYS.has(key) ? undefined : closest(key, KNOWN_KEYS);
  return meant !== undefined && meant in data ? undefined : meant;
}

/** The field whose text YAML takes for a comment from its first character on: `description: #1 tool`. */
export function isAllComment({ text }: Manifest, { value, keyRange }: Field): boolean {
  return value === null && /^:[ \t]+#[^\s#]/.test(text.slice(keyRange[1], keyRange[1] + 20));
}

/** In invalid YAML, `Note: …` is more likely a line of some text than a key. */
export function isLikelyKey({ frontmatter }: Manifest, key: string): boolean {
  return frontmatter?.errors.length === 0 || /^(?:[a-z][\w-]*|Name|Description)$/.test(key);
}

/** Whether a required field is absent or blank. One that broken YAML only hides does not count. */
export function isLacking(manifest: Manifest, key: "name" | "description"): boolean {
  const { frontmatter } = manifest;
  if (!frontmatter || manifest[key] !== undefined) return false;
  if (fieldOf(manifest, key)) return true;
  if (frontmatter.errors[0]?.code.startsWith("TOO_")) return false;
  if (frontmatter.errors.length === 0) return true;
  if (manifest.text.slice(...frontmatter.range).includes(key)) return false;
  return !frontmatter.fields.some(
    (other) => meantKey(manifest, other.key) === key && !isLikelyKey(manifest, other.key),
  );
}

/** A skill with these lines of frontmatter, and a name and a description unless they are among them. */
export function withFields(lines: string): Example {
  const name = /^name/im.test(lines) ? "" : "name: demo\n";
  const description = /^descr/im.test(lines) ? "" : "description: Rescales recipes.\n";
  return {
    "SKILL.md": `---\n${lines.startsWith("name") ? `${lines}\n${description}` : `${name}${description}${lines}\n`}---\n`,
  };
}
