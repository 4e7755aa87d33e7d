import { type SkillFile, textOf } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import { type Markdown, scanMarkdown } from "../../skill/markdown.ts";
import { BUNDLE_SOURCE } from "../../skill/shipping.ts";
import type { Skill } from "../../skill/skill.ts";
import { sharedAnalysis } from "../context.ts";

/** One text file of a skill. */
export class TextDocument {
  readonly file: string;
  readonly text: string;
  /** Where the body starts. */
  readonly from: number;
  #markdown: Markdown | undefined;

  constructor(file: string, text: string, from = 0) {
    this.file = file;
    this.text = text;
    this.from = from;
  }

  get isMarkdown(): boolean {
    return /\.(?:md|markdown)$/i.test(this.file);
  }

  get markdown(): Markdown {
    this.#markdown ??= scanMarkdown(this.text, this.from);
    return this.#markdown;
  }
}

const TEXT_FILE =
  /\.(?:md|markdown|txt|[cm]?[jt]sx?|py|rb|pl|php|go|(?:ba|z)?sh|ps1|bat|cmd|jsonc?|ya?ml|toml|ini|cfg|conf|env|properties|pem|key)$|(?:^|\/)[^./]+$/i;

export const entryOf = sharedAnalysis(
  ({ manifest }) => new TextDocument(manifest.file, manifest.text, manifest.bodyStart),
);

/** The entry file, then the other files that hold instructions, code or settings. */
export const documentsOf = sharedAnalysis((context): readonly TextDocument[] => {
  const documents = [entryOf(context)];
  context.skill.files.forEach((file, path) => {
    if (file.size === 0 || file.size > LIMITS.entryBytes || path === context.manifest.file) return;
    const text = TEXT_FILE.test(path) ? readText(file) : undefined;
    if (text && !text.includes("\0")) documents.push(new TextDocument(path, text));
  });
  return documents;
});

export function bundleSourceOf({ bundleSource: file }: Skill): TextDocument | undefined {
  const text = file && file.size <= LIMITS.entryBytes && readText(file);
  return text ? new TextDocument(BUNDLE_SOURCE, text) : undefined;
}

function readText(file: SkillFile): string | undefined {
  try {
    return textOf(file);
  } catch {
    // It has no text to judge, and whatever ships it reports the cause.
    return undefined;
  }
}
