import { type SkillFile, textOf } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import { nameOf, parentsOf } from "../../core/paths.ts";
import { remembered } from "../../core/remembered.ts";
import { type Markdown, scanMarkdown } from "../../skill/markdown.ts";
import { BUNDLE_SOURCE } from "../../skill/shipping.ts";
import type { Skill } from "../../skill/skill.ts";
import { isSample, nestedSkillsIn } from "../../source/folder-kinds.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { hasDoubtfulFence, type UnclosedFence, unclosedFencesIn } from "./fences.ts";

interface Scanned {
  readonly markdown: Markdown;
  readonly unclosed: readonly UnclosedFence[];
}

/** One text file of a skill. */
export class TextDocument {
  readonly file: string;
  readonly text: string;
  /** Where the body starts. */
  readonly from: number;
  #scanned: Scanned | undefined;

  constructor(file: string, text: string, from = 0) {
    this.file = file;
    this.text = text;
    this.from = from;
  }

  get isMarkdown(): boolean {
    return /\.(?:md|markdown)$/i.test(this.file);
  }

  /** An unclosed fence ends at its first empty line here, so that it hides nothing from the rules. */
  get markdown(): Markdown {
    return this.#scan().markdown;
  }

  get unclosedFences(): readonly UnclosedFence[] {
    return this.#scanned || hasDoubtfulFence(this.text) ? this.#scan().unclosed : [];
  }

  #scan(): Scanned {
    if (this.#scanned) return this.#scanned;
    const { text, from } = this;
    const markdown = scanMarkdown(text, from);
    const unclosed = hasDoubtfulFence(text) ? unclosedFencesIn(text, markdown.codeBlocks) : [];
    const starts = new Set(unclosed.map(({ range }) => range[0]));
    this.#scanned = { markdown: starts.size > 0 ? scanMarkdown(text, from, starts) : markdown, unclosed };
    return this.#scanned;
  }
}

const TEXT_FILE =
  /\.(?:md|markdown|txt|[cm]?[jt]sx?|py|rb|pl|php|go|(?:ba|z)?sh|ps1|bat|cmd|jsonc?|ya?ml|toml|ini|cfg|conf|env|properties|pem|key)$|requirements[\w-]*\.(?:in|lock)$|(?:^|\/)[^./]+$/i;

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

const FOR_PEOPLE = /^(?:README|CHANGELOG|CONTRIBUTING|LICENSE|NOTICE)[^/]*$/i;

const HISTORY = /(?:change|evolution)[-_]?log\.md$/i;

/** Whether a file of this name, wherever it lies, is one that an agent needs not. */
export const isForPeople = (path: string): boolean => FOR_PEOPLE.test(nameOf(path));

/** The entry file, then the other Markdown files that instruct the agent: no sample, README or nested skill. */
export const guidesOf = sharedAnalysis((context): readonly TextDocument[] => {
  const nested = new Set(nestedSkillsIn(context.skill.files));
  const isNested = (file: string): boolean =>
    nested.size > 0 && parentsOf(file).some((folder) => nested.has(`${folder}/`));
  const isReached = reachTest(context);
  // A file with no white space is a link that Git checked out as text.
  return documentsOf(context).filter(
    ({ file, text, isMarkdown }, index) =>
      index === 0 ||
      (isMarkdown &&
        /\s/.test(text) &&
        !isSample(file) &&
        !FOR_PEOPLE.test(file) &&
        !HISTORY.test(file) &&
        isReached(file) &&
        !isNested(file)),
  );
});

/**
 * Whether an agent is led to a page: it lies among the references, or SKILL.md or a reference names it or its folder.
 * Plans, reviews and a repository's docs often lie in a skill's folder too.
 */
function reachTest(context: RuleContext): (file: string) => boolean {
  const isReference = (file: string): boolean => /^references?\//.test(file);
  let named: ReadonlySet<string> | undefined;
  const hasFolder = remembered((folder: string) => context.manifest.text.includes(`${folder}/`));
  return (file) => {
    const [top = "", ...rest] = file.split("/");
    if (isReference(file) || (rest.length > 0 && hasFolder(top))) return true;
    const name = rest.at(-1) ?? top;
    named ??= new Set(
      documentsOf(context)
        .filter((page, index) => index === 0 || isReference(page.file))
        .flatMap(({ text }) => text.match(/(?<![\p{L}\d_.-])[\p{L}\d_.-]+\.md\b/giu) ?? [])
        .map((page) => page.toLowerCase()),
    );
    return named.has(name.toLowerCase());
  };
}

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
