// Edits of a SKILL.md that touch only what they are about: other keys, comments, line ends and a BOM stay.
import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import type { Range } from "../core/diagnostic.ts";
import { SkillzError } from "../core/errors.ts";
import { fieldOf, type Manifest, parseManifest } from "./manifest.ts";
import { entriesIn } from "./yaml-entries.ts";
import { lineEndOf, scalar } from "./yaml-text.ts";

export interface Rewrite {
  readonly name?: string | undefined;
  readonly description?: string | undefined;
  readonly body?: string | undefined;
  /** Keys of `metadata` to set. An undefined value removes its key. */
  readonly metadata?: Readonly<Record<string, unknown>> | undefined;
}

/** Undefined where the edit would change something else too. */
export function tryRewrite(manifest: Manifest, { name, description, body, metadata }: Rewrite): Manifest | undefined {
  let edited = isUtf8(manifest.bytes) ? manifest : undefined;
  if (edited && description !== undefined) edited = withField(edited, "description", description);
  if (edited && name !== undefined) edited = withField(edited, "name", name);
  if (edited && metadata !== undefined) edited = withMetadataKeys(edited, metadata);
  return edited && body !== undefined ? withBody(edited, body) : edited;
}

/** The same, but it throws an error that tells the user to edit by hand. */
export function rewritten(manifest: Manifest, rewrite: Rewrite): Manifest {
  const edited = tryRewrite(manifest, rewrite);
  if (!edited) throw byHandOnly(manifest);
  return edited;
}

function spliced({ bytes, text, file }: Manifest, [start, end]: Range, insert: string): Manifest {
  const mark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? "\ufeff" : "";
  const lines = insert.replace(/\r?\n/g, lineEndOf(text));
  return parseManifest(Buffer.from(mark + text.slice(0, start) + lines + text.slice(end)), file);
}

function withBody(manifest: Manifest, body: string): Manifest {
  const { text, bodyStart } = manifest;
  const gap = bodyStart === 0 ? "" : text[bodyStart - 1] === "\n" ? "\n" : "\n\n";
  return spliced(manifest, [bodyStart, text.length], body && gap + body + (body.endsWith("\n") ? "" : "\n"));
}

function withField(manifest: Manifest, key: string, value: string): Manifest | undefined {
  if (manifest.data[key] === value) return manifest;
  const [range, before, after] = slotFor(manifest, key);
  // Without quotes, a comment would pass for the description's lost end. Inside braces, a comma would end a value.
  const hasComment = key === "description" && /^[ \t]+#/.test(after + manifest.text.slice(range[1]));
  for (const written of [scalar(value, hasComment), scalar(value, true)]) {
    const edited = spliced(manifest, range, before + written + after);
    if (holdsExactly(edited, { ...manifest.data, [key]: value }, manifest)) return edited;
  }
  return undefined;
}

/** What a new value replaces, and the text that has to go around it. */
function slotFor(manifest: Manifest, key: string): [range: Range, before: string, after: string] {
  const { text, frontmatter } = manifest;
  const field = fieldOf(manifest, key);
  if (!frontmatter) return [[0, 0], `---\n${key}: `, "\n---\n"];
  if (!field) return [[frontmatter.range[0], frontmatter.range[0]], `${key}: `, "\n"];
  const [start, end] = field.valueRange;
  // A value that was recovered from invalid YAML runs on over the comments below it.
  const entry = field.recovered ? entriesIn(text, [field.keyRange[0], end])[0] : undefined;
  const old = text.slice(start, entry?.range[1] ?? end).trimEnd();
  const remark = /^[|>][-+\d]*([ \t]+#.*)/.exec(old)?.[1] ?? (text[start] === "#" && old === "" ? " " : "");
  return [[start, start + old.length], text[start - 1] === ":" ? " " : "", remark];
}

/** Writes the `metadata` entry anew, with its comments, and no other line. */
function withMetadataKeys(manifest: Manifest, changes: Readonly<Record<string, unknown>>): Manifest | undefined {
  const { metadata: old, ...others } = manifest.data;
  const kept = Object.entries({ ...(old as object), ...changes }).filter(([, value]) => value !== undefined);
  const wanted = kept.length > 0 ? { ...others, metadata: Object.fromEntries(kept) } : others;
  if (isDeepStrictEqual(wanted, manifest.data)) return manifest;
  const { text, frontmatter } = manifest;
  if (!frontmatter || (old !== undefined && old !== null && (typeof old !== "object" || Array.isArray(old))))
    return undefined;
  const field = fieldOf(manifest, "metadata");
  const start = field?.keyRange[0] ?? frontmatter.range[1];
  const end = field ? text.indexOf("\n", start + text.slice(start, field.valueRange[1]).trimEnd().length) + 1 : start;
  const document = parseDocument(old ? text.slice(start, end) : "");
  if (document.errors.length > 0) return undefined;
  for (const [key, value] of Object.entries(changes)) {
    if (value !== undefined) document.setIn(["metadata", key], value);
    else if (document.hasIn(["metadata", key])) document.deleteIn(["metadata", key]);
  }
  const edited = spliced(manifest, [start, end], kept.length > 0 ? document.toString({ lineWidth: 0 }) : "");
  return holdsExactly(edited, wanted, manifest) ? edited : undefined;
}

/** Whether an edit gave exactly this frontmatter, and left valid YAML valid. */
function holdsExactly(edited: Manifest, data: object, original: Manifest): boolean {
  const isValid = ({ frontmatter }: Manifest): boolean => !frontmatter?.errors.length;
  return isDeepStrictEqual(edited.data, data) && (isValid(edited) || !isValid(original));
}

/** Sets a key in an existing `metadata`, to a value that needs no quotes. Where it cannot, nothing changes. */
export function withMetadata(manifest: Manifest, key: string, value: string): Manifest {
  const { text, data } = manifest;
  const field = fieldOf(manifest, "metadata");
  if (!field) return manifest;
  const [start, end] = field.valueRange;
  const source = text.slice(start, end);
  const old = new RegExp(`(?<=(?:^|[\\s{,])["']?${key}["']?: +)[^\\s,}]+`).exec(source);
  const indent = " ".repeat(manifest.locate(start).column - 1);
  const edited = old
    ? spliced(manifest, [start + old.index, start + old.index + old[0].length], value)
    : source.startsWith("{")
      ? spliced(manifest, [start + 1, start + 1], ` ${key}: ${value},`)
      : spliced(manifest, [end, end], `${indent}${key}: ${value}\n`);
  return holdsExactly(edited, { ...data, metadata: { ...(field.value as object), [key]: value } }, manifest)
    ? edited
    : manifest;
}

function byHandOnly({ file }: Manifest): SkillzError {
  return new SkillzError(
    "invalid_skill",
    {
      en: `${file} cannot take this edit without a change to something else in it, so it stays as it is.`,
      zh: `无法在不影响其他内容的前提下修改 ${file}，文件保持原样。`,
    },
    {
      hint: {
        en: "Edit it by hand: it is not UTF-8, or its YAML is unusual.",
        zh: "请手动编辑：它不是 UTF-8 编码，或 YAML 写法特殊。",
      },
    },
  );
}
