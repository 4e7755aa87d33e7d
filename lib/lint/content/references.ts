import { posix } from "node:path";
import type { Range, Severity } from "../../core/diagnostic.ts";
import { parentsOf } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { isSample, nestedSkillsIn } from "../../source/folder-kinds.ts";
import type { RuleContext } from "../context.ts";
import { sharedAnalysis } from "../context.ts";
import { documentsOf, entryOf, type TextDocument } from "./documents.ts";
import { type Inventory, inventoryOf, nameOf, type Presence } from "./inventory.ts";
import { doubtfulLinksIn, entryLinksOf, type FileLink, leavesFolder } from "./links.ts";
import { mentionsOf } from "./mentions.ts";
import { ownershipOf } from "./ownership.ts";
import { pathsOf } from "./paths.ts";
import { sentenceAround } from "./surroundings.ts";
import { isHedged } from "./wording.ts";

/** A link or a path that will not lead to a file once the skill is installed. */
export interface BrokenReference {
  readonly file: string;
  /** Of `written`. */
  readonly range: Range;
  readonly written: string;
  /** From the skill's folder. */
  readonly path: string;
  readonly presence: Presence;
  /** An error only where the agent is surely sent to the file. */
  readonly severity: Severity;
}

export const brokenReferencesOf = sharedAnalysis((context): readonly BrokenReference[] => {
  const inventory = inventoryOf(context);
  const broken = [...brokenLinks(entryOf(context), entryLinksOf(context), inventory), ...brokenMentions(context)];
  const nested = new Set(nestedSkillsIn(context.skill.files));
  for (const document of documentsOf(context).slice(1)) {
    if (nested.size > 0 && parentsOf(document.file).some((folder) => nested.has(`${folder}/`))) continue;
    if (!document.isMarkdown || isSample(document.file) || !FOR_AGENTS.test(document.file)) continue;
    for (const link of brokenLinks(document, doubtfulLinksIn(document, inventory), inventory)) {
      // Pages copied from a website keep links such as `setup` and `intro.html`, which nobody took for files.
      if (link.presence.state === "missing" && !/\.(?:md|py|sh|[cm]?[jt]s|json|ya?ml)$/i.test(link.path)) continue;
      if (link.severity !== "info") broken.push({ ...link, severity: "warn" });
    }
  }
  return broken;
});

const FOR_AGENTS = /^(?!(?:README|CHANGELOG|CONTRIBUTING|LICENSE|NOTICE)[^/]*$)/i;

function* brokenLinks(
  document: TextDocument,
  links: readonly FileLink[],
  inventory: Inventory,
): Generator<BrokenReference> {
  const { file, text } = document;
  for (const link of links) {
    const { written, pathRange: range } = link;
    const path = posix.join(posix.dirname(file), link.path);
    if (link.absolute || leavesFolder(path)) continue;
    let presence = inventory.find(path);
    if (presence.state === "shipped") {
      if (!/\\(?![()[\]_#&])/.test(written)) continue;
      presence = { state: "misspelt", actual: path };
    }
    // Agents also read a path as one from the skill's folder, wherever it is written.
    if (presence.state === "missing" && path !== link.path && inventory.has(link.path)) continue;
    // `[title](url)` shows the form of a link, and `[Note]: important.` is prose.
    const isWord = !/\/|\.\w/.test(written) && !/^(?:LICEN[CS]E|NOTICE|COPYING)$/.test(written);
    if (presence.state === "missing" && isWord) continue;
    const optional = presence.state !== "misspelt" && isHedged(sentenceAround(text, link.range));
    yield { file, range, written, path, presence, severity: optional ? "info" : "error" };
  }
}

function brokenMentions(context: RuleContext): BrokenReference[] {
  const inventory = inventoryOf(context);
  const broken: BrokenReference[] = [];
  const [outputs, gravest] = [new Set<string>(), new Map<string, BrokenReference>()];
  for (const mention of mentionsOf(context)) {
    const { path, range } = mention;
    if (inventory.has(path) || outputs.has(path) || gravest.get(path)?.severity === "error") continue;
    const presence = presenceOf(path, inventory);
    if (presence.state === "shipped" || isEntryName(path)) continue;
    const ownership = ownershipOf(context, mention, presence);
    if (ownership === "output") outputs.add(path);
    else if (ownership) {
      // A skill that lives in a project may well mean the project's scripts/.
      const isProjects = presence.state === "missing" && !mention.anchored && pathsOf(context).resolveFromAbove(path);
      const severity = isProjects ? "info" : ownership === "sure" ? "error" : "warn";
      const reference = { file: context.manifest.file, range, written: path, path, presence, severity } as const;
      // Each misspelling has its own fix. The other faults are mended once for all.
      if (presence.state === "misspelt") broken.push(reference);
      else if (severity === "error" || !gravest.has(path)) gravest.set(path, reference);
    }
  }
  return [...broken, ...gravest.values()].filter(({ path }) => !outputs.has(path));
}

/** A bare name may stand for a file in any folder. */
function presenceOf(path: string, inventory: Inventory): Presence {
  const presence = inventory.find(path);
  const elsewhere = presence.state === "missing" ? inventory.named(nameOf(path)) : undefined;
  if (elsewhere?.endsWith(`/${path}`)) return { state: "shipped" };
  return elsewhere && !path.includes("/") ? { state: "misspelt", actual: elsewhere } : presence;
}
