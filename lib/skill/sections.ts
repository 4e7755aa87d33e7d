// A structured skill keeps its instructions as files in sections/, and its SKILL.md holds them joined.
import { isUtf8 } from "node:buffer";
import { SkillzError } from "../core/errors.ts";
import { type Files, fileOf, sha256, textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { rewritten, withMetadata } from "./edit.ts";
import type { Manifest } from "./manifest.ts";
import { scanMarkdown } from "./markdown.ts";

export const SECTIONS_FOLDER = "sections/";

/** These come first, in this order. */
export const USUAL_SECTIONS: ReadonlyMap<string, string> = new Map([
  ["purpose", "Purpose"],
  ["inputs-outputs", "Inputs / Outputs"],
  ["constraints", "Constraints"],
  ["workflow", "Workflow"],
  ["decision-criteria", "Decision Criteria"],
  ["examples", "Examples"],
  ["anti-patterns", "Anti-Patterns"],
]);

/** In `metadata`: the length and digest of the text last composed, which tell it from what the author wrote. */
export const DIGEST_KEY = "body-digest";
const digestOf = (text: string): string => `${text.length}-x${sha256(text).slice(0, 12)}`;
/** Bounds the search for the composed text, since each try hashes all of it. */
const MAX_DIGEST_TRIES = 200;

export function metadataOf({ data }: Manifest, key: string): unknown {
  return (data.metadata as Record<string, unknown> | null | undefined)?.[key];
}

export function isStructured(manifest: Manifest): boolean {
  return String(metadataOf(manifest, "body-format")).toLowerCase() === "structured";
}

/**
 * `files`, with the body of SKILL.md brought up to date; the same object where there is nothing to do. `before` is the
 * skill before an edit of its sections.
 *
 * The author may write above and below the composed text, and that must never be lost. So each composition records its
 * length and digest in the frontmatter, and the next one replaces exactly the stretch that still has them. Where none
 * does, because the author edited inside it or another tool composed it, only exact copies of sections are taken out,
 * and all else stays above the new text.
 */
export function withComposedBody(files: Files, manifest: Manifest, before?: Files): Files {
  if (!isStructured(manifest) || !isUtf8(manifest.bytes)) return files;
  const sections = readSections(files);
  // Copied without sections/, the body is the only copy of that text.
  if (sections.length === 0 && !before) return files;
  const composed = joinParagraphs(sections.map(({ text }) => text));
  const body = manifest.body.replaceAll("\r\n", "\n");
  const recorded = metadataOf(manifest, DIGEST_KEY);
  const upToDate =
    recorded === digestOf(composed) ? body.trim() !== "" : !recorded && !before && splitAtText(body, composed);
  if (upToDate) return files;

  const [above, below] = splitAtDigest(body, String(recorded)) ?? [
    removeCopies(body, [...sections, ...(before ? readSections(before) : [])]),
    "",
  ];
  const marked = withMetadata(manifest, DIGEST_KEY, digestOf(composed));
  const { bytes } = rewritten(marked, { body: joinParagraphs([above, composed, below]) });
  if (bytes.length > LIMITS.entryBytes) throw tooLarge();
  return new Map(files).set(manifest.file, fileOf(bytes, files.get(manifest.file)?.executable));
}

/** The body without what came from its sections. */
export function authoredBody(files: Files, manifest: Manifest): string {
  const body = manifest.body.replaceAll("\r\n", "\n").trim();
  if (!isStructured(manifest)) return body;
  const sides = splitAtDigest(body, String(metadataOf(manifest, DIGEST_KEY)));
  return sides ? joinParagraphs(sides) : removeCopies(body, readSections(files));
}

interface Section {
  /** As it stands in the body. */
  readonly text: string;
  /** As llm-chat-skill put it there: under a title, even if it has its own. */
  readonly titled: string;
}

function readSections(files: Files): Section[] {
  const order = [...USUAL_SECTIONS.keys()];
  const { compare } = new Intl.Collator("en", { numeric: true });
  let bytes = 0;
  return [...files]
    .filter(([path]) => path.startsWith(SECTIONS_FOLDER))
    .map(([path, file]) => {
      const stem = path.slice(SECTIONS_FOLDER.length).replace(/(?<=[^/])\.\w+$/, "");
      const place = order.indexOf(stem.toLowerCase());
      return { stem, file: fileOf(file.read()), place: place === -1 ? order.length : place };
    })
    .filter(({ file }) => isUtf8(file.read()))
    .sort((a, b) => a.place - b.place || compare(a.stem, b.stem))
    .flatMap(({ stem, file }) => {
      bytes += file.size;
      if (bytes > LIMITS.entryBytes) throw tooLarge();
      const text = demoteHeadings(trimBlankLines(textOf(file).replaceAll("\r\n", "\n")));
      const titled = `# ${titleOf(stem)}\n${text}`;
      return text ? [{ text: /^ {0,3}#{2,6}(?:\s|$)/.test(text) ? text.trimStart() : titled, titled }] : [];
    });
}

/** `02-house_rules` gives `House Rules`. */
function titleOf(stem: string): string {
  const words = stem.replace(/^\d+[-_. ]+(?=.)/, "").split(/[-_/\s]+/);
  return (
    USUAL_SECTIONS.get(stem.toLowerCase()) ??
    words.map((word) => word.replace(/^./, (first) => first.toUpperCase())).join(" ")
  );
}

function demoteHeadings(text: string): string {
  let result = "";
  let from = 0;
  for (const { range, level, underlined, text: title } of scanMarkdown(text).headings) {
    if (level === 6) continue;
    result +=
      text.slice(from, range[0]) + (underlined ? `${"#".repeat(level + 1)} ${title.replace(/\s+/g, " ")}` : "#");
    from = range[underlined ? 1 : 0];
  }
  return result + text.slice(from);
}

/** The first line keeps its indentation, which may make it code. */
const trimBlankLines = (text: string): string => text.trimEnd().replace(/^\s*\n/, "");
const joinParagraphs = (parts: readonly string[]): string => parts.map(trimBlankLines).filter(Boolean).join("\n\n");

type Sides = readonly [above: string, below: string];

/** What stands above and below a stretch of the body, if that is made of whole lines. */
function splitAtLines(body: string, start: number, end: number): Sides | undefined {
  const whole = (body[start - 1] ?? "\n") === "\n" && (body[end] ?? "\n") === "\n";
  return whole ? [body.slice(0, start), body.slice(end)] : undefined;
}

function splitAtText(body: string, text: string): Sides | undefined {
  const start = `\n${body}\n`.indexOf(`\n${text}\n`);
  return start === -1 ? undefined : splitAtLines(body, start, start + text.length);
}

/** Finds the stretch with the recorded length and digest. Composed text starts with a heading, so only those are tried. */
function splitAtDigest(body: string, recorded: string): Sides | undefined {
  const length = Number.parseInt(recorded, 10);
  let tries = 0;
  for (const { index } of body.matchAll(/^#/gm)) {
    const sides = splitAtLines(body, index, index + length);
    if (!sides) continue;
    if (digestOf(body.slice(index, index + length)) === recorded) return sides;
    if (++tries === MAX_DIGEST_TRIES) break;
  }
  return undefined;
}

/** With no digest to go by, only exact copies of sections are taken out. The longest go first: one may hold another. */
function removeCopies(body: string, sections: readonly Section[]): string {
  const copies = [...new Set(sections.flatMap(({ titled, text }) => [titled, text]))].sort(
    (a, b) => b.length - a.length,
  );
  return copies.reduce((rest, copy) => {
    const sides = splitAtText(rest, copy);
    // A line added right under a section belongs with it.
    return sides && !/^\n[^\n]/.test(sides[1]) ? joinParagraphs(sides) : rest;
  }, body);
}

function tooLarge(): SkillzError {
  const limit = `${LIMITS.entryBytes / 2 ** 20} MiB`;
  return new SkillzError(
    "limit_exceeded",
    {
      en: `With its sections, SKILL.md is over the limit of ${limit}.`,
      zh: `加入各章节后，SKILL.md 超过了 ${limit} 的上限。`,
    },
    { hint: { en: "Move long material into references/.", zh: "请把长篇内容移到 references/ 中。" } },
  );
}
