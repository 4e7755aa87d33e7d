import { posix } from "node:path";
import type { Range, Severity } from "../../core/diagnostic.ts";
import { nameOf } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";
import type { RuleContext } from "../context.ts";
import { sharedAnalysis } from "../context.ts";
import { absentFilesOf } from "./absent-files.ts";
import { entryOf, guidesOf, isForPeople, type TextDocument } from "./documents.ts";
import { inventoryOf } from "./inventory.ts";
import { doubtfulLinksIn, entryLinksOf, leavesFolder } from "./links.ts";
import { entryMentionsOf, invocationOf, type Mention, mentionsIn } from "./mentions.ts";
import { isMeantOutside, ownershipOf } from "./ownership.ts";
import { type PathTarget, pathsOf } from "./paths.ts";
import { sentenceAround } from "./surroundings.ts";
import { isHedged } from "./wording.ts";

/** A link or a path that will not lead to a file once the skill is installed. */
export interface BrokenReference {
  readonly file: string;
  /** Of `written`. */
  readonly range: Range;
  readonly written: string;
  readonly target: PathTarget;
  /** An error only where the agent is surely sent to the file. */
  readonly severity: Severity;
  /** Nothing but its look says that the path is the skill's own. */
  readonly isGuess?: boolean;
}

export const brokenReferencesOf = sharedAnalysis((context): readonly BrokenReference[] => {
  const entry = entryOf(context);
  const broken = [...brokenLinks(context, entry), ...brokenMentions(context, entry)];
  // A path is mended once, however many files repeat it.
  const reported = new Set(broken.map(({ target }) => target.path));
  for (const document of guidesOf(context).slice(1)) {
    for (const link of brokenLinks(context, document)) {
      // Pages copied from a website keep links such as `setup`, `intro.html` and `README-fr.md`, which nobody took for files.
      if (link.target.state === "missing" && !/\.(?:md|py|sh|[cm]?[jt]s|json|ya?ml)$/i.test(link.target.path)) continue;
      if (link.target.state === "missing" && isForPeople(link.target.path) && !link.written.includes("/")) continue;
      if (link.severity !== "info") broken.push({ ...link, severity: "warn" });
      reported.add(link.target.path);
    }
    for (const mention of brokenMentions(context, document)) {
      if (mention.severity === "info" || reported.has(mention.target.path)) continue;
      broken.push({ ...mention, severity: "warn" });
      reported.add(mention.target.path);
    }
  }
  const absent = broken.length > 0 ? absentFilesOf(context) : [];
  return broken.filter(({ target }) => !absent.some(({ path }) => `${target.path}/`.startsWith(`${path}/`)));
});

const isSound = ({ state }: PathTarget): boolean => state === "shipped" || state === "travels";

/** Agents read a path as one from the file that names it, and also as one from the skill's folder. */
function resolveFrom(context: RuleContext, file: string, written: string): PathTarget {
  const paths = pathsOf(context);
  const target = paths.resolve(posix.join(posix.dirname(file), written));
  if (target.state !== "missing" || !file.includes("/")) return target;
  const fromSkill = paths.resolve(written);
  return fromSkill.state === "missing" ? target : fromSkill;
}

function* brokenLinks(context: RuleContext, document: TextDocument): Generator<BrokenReference> {
  const { file, text } = document;
  const isEntry = document === entryOf(context);
  for (const link of isEntry ? entryLinksOf(context) : doubtfulLinksIn(document, inventoryOf(context))) {
    if (link.absolute) continue;
    const { written, pathRange: range } = link;
    let target = resolveFrom(context, file, link.path);
    if (isSound(target)) {
      if (!/\\(?![()[\]_#&])/.test(written)) continue;
      target = { state: "misspelt", actual: target.path, path: target.path };
    }
    // `[title](url)` shows the form of a link, and `[Note]: important.` is prose.
    const isWord = !/\/|\.\w/.test(written) && !/^(?:LICEN[CS]E|NOTICE|COPYING)$/.test(written);
    if (target.state === "missing" && isWord) continue;
    const optional = target.state !== "misspelt" && isHedged(sentenceAround(text, link.range));
    // An agent works in the project's root, and finds the file from there.
    const isProjects = target.state === "missing" && isInProjectRoot(context, link.path);
    yield { file, range, written, target, severity: optional || isProjects ? "info" : "error" };
  }
}

function isInProjectRoot(context: RuleContext, path: string): boolean {
  const paths = pathsOf(context);
  return paths.travel.kind === "project" && !leavesFolder(path) && isSound(paths.resolveFromRoot(path));
}

function brokenMentions(context: RuleContext, document: TextDocument): BrokenReference[] {
  const { file } = document;
  const isEntry = document === entryOf(context);
  const broken: BrokenReference[] = [];
  const [outputs, gravest] = [new Set<string>(), new Map<string, BrokenReference>()];
  for (const mention of isEntry ? entryMentionsOf(context) : mentionsIn(context, document)) {
    const { path, range } = mention;
    if (inventoryOf(context).has(path) || outputs.has(path) || gravest.get(path)?.severity === "error") continue;
    const target = targetOf(context, file, path);
    if (isSound(target) || isEntryName(path)) continue;
    const reference = { file, range, written: path, target, isGuess: isGuess(context, document, mention) };
    if (leavesFolder(path)) {
      if (!gravest.has(path) && isMeantOutside(context, document, mention, target))
        gravest.set(path, { ...reference, severity: "warn" });
      continue;
    }
    const ownership = ownershipOf(context, document, mention, target);
    if (ownership === "output") outputs.add(path);
    else if (ownership) {
      const isProjects =
        target.state === "missing" && (mayBeProjects(context, mention) || mayBeClones(context, mention));
      const isDoubtful = isProjects || (target.state === "missing" && isWeakSign(context, document, mention));
      const severity = isDoubtful ? "info" : ownership === "sure" ? "error" : "warn";
      // Each misspelling has its own fix. The other faults are mended once for all.
      if (target.state === "misspelt") broken.push({ ...reference, severity });
      else if (severity === "error" || !gravest.has(path)) gravest.set(path, { ...reference, severity });
    }
  }
  return [...broken, ...gravest.values()].filter(({ written }) => !outputs.has(written));
}

/** A path that is only named: in another page than SKILL.md, or under a scripts/ which the skill does not have. */
function isGuess(context: RuleContext, document: TextDocument, mention: Mention): boolean {
  if (mention.anchored || invocationOf(document, mention) !== undefined) return false;
  return document !== entryOf(context) || (mention.path.startsWith("scripts/") && !inventoryOf(context).has("scripts"));
}

/**
 * On public skills, these are the user's files as often as the skill's: a script with no ending, one that the skill has
 * a template for, and one that another page than SKILL.md names without running it.
 */
function isWeakSign(context: RuleContext, document: TextDocument, mention: Mention): boolean {
  const { path, anchored } = mention;
  if (anchored || context.settings.preset === "authoring" || !path.startsWith("scripts/")) return false;
  const { name, ext } = posix.parse(path);
  if (ext === "" || inventoryOf(context).named(`${name}.template${ext}`)) return true;
  return document !== entryOf(context) && invocationOf(document, mention) === undefined;
}

/** A skill may well mean the scripts/ of the project around it. Only one that is used there can mean its references/. */
function mayBeProjects(context: RuleContext, { path, anchored }: Mention): boolean {
  const paths = pathsOf(context);
  if (anchored || !paths.resolveFromAbove(path)) return false;
  return paths.travel.kind !== "alone" || paths.travel.repository === undefined || !path.startsWith("reference");
}

const SETS_UP_PROJECT =
  /\bgit clone\b|\bpip install -e\b|\buv sync\b|\bconda (?:create|activate)\b|GitHub\W{0,6}https:\/\/github\.com\//;
const RUNS_FROM_CLONE =
  /\b(?:scripts?|commands?)\b[^.\n]{0,120}\b(?:in|from|inside) (?:an?|the|that|your) (?:\w+ )?(?:clone|checkout)\b/i;

/** A skill with no such folder of its own may describe the scripts of a repository that it has the user clone. */
function mayBeClones(context: RuleContext, { path, anchored }: Mention): boolean {
  if (anchored || inventoryOf(context).has(path.split("/")[0] ?? "")) return false;
  const { saysSo, setsUpProject } = signsOfClone(context);
  return saysSo || (setsUpProject && path.startsWith("scripts/"));
}

const signsOfClone = sharedAnalysis(({ manifest: { body } }) => ({
  saysSo: RUNS_FROM_CLONE.test(body),
  setsUpProject: SETS_UP_PROJECT.test(body),
}));

function targetOf(context: RuleContext, file: string, path: string): PathTarget {
  const paths = pathsOf(context);
  if (leavesFolder(path)) return resolveFrom(context, file, path);
  const target = paths.resolve(path);
  if (target.state !== "missing") return target;
  // The path may start from any folder of the skill, and a bare name may stand for a file in any.
  const inventory = inventoryOf(context);
  const beside = posix.join(posix.dirname(file), path);
  const elsewhere = inventory.has(beside) ? beside : inventory.named(nameOf(path));
  if (elsewhere?.endsWith(`/${path}`)) return { state: "shipped", path: elsewhere };
  return elsewhere && !path.includes("/") ? { state: "misspelt", actual: elsewhere, path } : target;
}

/** Whether the path leaves a skill of whose surroundings nothing is known: an archive, or a repository of its own. */
export function leadsIntoUnknown(context: RuleContext, { path }: PathTarget): boolean {
  return leavesFolder(path) && pathsOf(context).travel.route.length === 0;
}
