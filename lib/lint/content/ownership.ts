import { posix } from "node:path";
import { itemAt } from "../../skill/markdown.ts";
import type { RuleContext } from "../context.ts";
import { entryOf, type TextDocument } from "./documents.ts";
import { inventoryOf } from "./inventory.ts";
import { invocationOf, type Mention, SPEC_FOLDER } from "./mentions.ts";
import { type PathTarget, pathsOf } from "./paths.ts";
import { leadInOf, lineBefore, linesAbove, type Sentence, sentenceAround } from "./surroundings.ts";
import {
  isCommonScriptName,
  isExample,
  isHedged,
  isMadeUp,
  isOutput,
  isSaidToBeElsewhere,
  leadsToOutputs,
  namesBundledFiles,
  tellsToRead,
} from "./wording.ts";

/**
 * How sure it is that a path which leads nowhere is meant as a file of this skill.
 * Most are not: they are the user's files, another skill's, or examples. An `output` is made while the skill is used.
 */
export type Ownership = "sure" | "likely" | "output" | undefined;

// The user's project is as likely to have these as the skill is.
const PROJECT_FOLDER =
  /^(?:\.|(?:src|lib|app|docs?|tests?|config|data|dist|build|out|outputs?|public|tmp|logs?|cache|commands|hooks|evals)\/)/;
const MATERIAL_FOLDER = /^(?:templates?|examples?|schemas?)\//;
const OWN_UNSHIPPED = /^evals\/|^src\/(?:main\.ts|.*\.md)$/;
const PROJECT_FILE = /^(?:readme|claude|agents|gemini|changelog|contributing|license|memory|todo)\.|^\w+\.js$/i;
const TEACHES_SKILLS =
  /skills?[- ](?:creat|writ|author|develop|build|design|architect|best|guide)|(?:creat|writ|author|build)\w*[- ](?:\w+[- ])?skill/i;
const OPENS_ITEM = /^\s*(?:[-*+|]|\d+[.)]|#+)\s+[`*]*$/;
const OPENS_LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const SHELL_READS = /\b(?:cat|less|head|cp|Read)[ (]["']?$/;
const SHELL_WRITES = /(?:[^<>-]>>?|\btee|\btouch| -o| --out(?:put)?)[ =]+["']?$/;
const FOLDER_CHANGE = /(?:^|[\s(`"])(?:cd|pushd) +(?!\S*(?:skill|baseDir))|\bgit clone\b/i;

/**
 * Decides whether a path in the body, which leads to no file, was meant as a file of this skill.
 *
 * Nearly all such paths in real skills are not, so the answer is no unless the evidence is good, and each of three
 * steps can end the matter. First the path alone: it must look like a skill's own material. Then the words around it:
 * they must send the agent to the file, and not say that it is written, optional, an example or elsewhere. Last the
 * strength of the signs: a path that names the skill's folder, or a script that is run from a scripts/ folder which
 * exists, is sure, and weaker signs make it likely. Two of the signs come up in every step: `anchored` means that the
 * path starts with a name for the skill's folder, and `runs` that the text has the agent run it.
 */
export function ownershipOf(
  context: RuleContext,
  document: TextDocument,
  mention: Mention,
  target: PathTarget,
): Ownership {
  if (target.state === "misspelt") return ownershipOfMisspelt(document, mention, target.actual);
  const { path, place, anchored, start, range } = mention;

  // Step 1: the path. It lies in a folder of the spec, in one that the skill has, or in one that was left out.
  const inSpecFolder = SPEC_FOLDER.test(path);
  const hasFolder = inventoryOf(context).has(path.slice(0, Math.max(0, path.indexOf("/"))));
  const isLeftOut = target.state === "left-out";
  if (!anchored && !inSpecFolder && !isLeftOut && (!hasFolder || PROJECT_FOLDER.test(path))) return undefined;
  const runs = invocationOf(document, mention) !== undefined;
  const hasExtension = /[^/]\.[a-z]\w*$/i.test(path);
  if (isMadeUp(path) || !(runs || hasExtension)) return undefined;
  const line = lineBefore(document.text, start);
  // A skill also keeps settings and state, which it makes on first use. Only what an author writes must be there.
  const isMaterial = isLeftOut
    ? (anchored && !path.startsWith(".")) || (tellsToRead(line) && OWN_UNSHIPPED.test(path))
    : path.endsWith(".md") || MATERIAL_FOLDER.test(path);
  if (!inSpecFolder && !runs && !isMaterial) return undefined;

  // Step 2: the words around it. In a code block the command decides, and in prose the sentence.
  const inBlock = place === "shell" || place === "listing";
  const sentence = sentenceAround(document.text, [start, range[1]]);
  if (!runs && (SHELL_WRITES.test(line) || (!inBlock && isOutput(sentence)))) return "output";
  const leadIn = OPENS_LIST_ITEM.test(line) && !inBlock ? leadInOf(document.text, start) : "";
  if (leadsToOutputs(leadIn) && !tellsToRead(line)) return "output";
  const isNeeded = inBlock ? runs || anchored || SHELL_READS.test(line) : !isHedged(sentence) && !isExample(sentence);
  if (!isNeeded || (inBlock && !runs && isUsersInput(path, line))) return undefined;
  if (!inBlock && !anchored && isOfNamedSibling(context, path, { ...sentence, before: `${leadIn} ${sentence.before}` }))
    return undefined;
  if (document !== entryOf(context)) return isOwnInReference(context, document, mention) ? "likely" : undefined;
  // An anchored path cannot mean another folder, whatever the words say.
  if (anchored) return runs || inSpecFolder ? "sure" : "likely";
  const isElsewhere = inBlock
    ? runsElsewhere(document, start)
    : isSaidToBeElsewhere(sentence) || FOLDER_CHANGE.test(sentence.before);
  if (isElsewhere) return undefined;

  // Step 3: the strength of the signs. A path in plain prose needs all of them, and one set as code any one.
  if (runs && hasFolder && inSpecFolder) return "sure";
  // A skill about writing skills is full of other skills' paths.
  if (TEACHES_SKILLS.test(context.skill.name)) return undefined;
  const looksOwn = hasFolder || isLeftOut || namesBundledFiles(leadIn) || path.startsWith("reference");
  // A table of scripts, in a skill that has none, describes some project.
  const isOfProject = !hasFolder && line.startsWith("|") && path.startsWith("scripts/");
  const isPointedAt = tellsToRead(line) || (OPENS_ITEM.test(line) && !isOfProject);
  const isLikely = place === "prose" ? looksOwn && inSpecFolder && isPointedAt : looksOwn || runs || isPointedAt;
  return isLikely ? "likely" : undefined;
}

/** Whether the sentence names a skill beside this one, which has the file. */
function isOfNamedSibling(context: RuleContext, path: string, { before, after }: Sentence): boolean {
  const names = `${before} ${after}`.match(/(?<![\w/.-])[a-z\d]+(?:-[a-z\d]+)+|(?<=[`[])[a-z\d]+(?=[`\]])/g) ?? [];
  return names.some((name) =>
    ["travels", "stays-behind"].includes(pathsOf(context).resolve(`../${name}/${path}`).state),
  );
}

/** A flag that is given a file such as `custom_weights.yaml` shows how to pass one's own. */
const isUsersInput = (path: string, line: string): boolean =>
  /\s--[\w-]+[ =]["']?$/.test(line) && /\/custom[-_.]/.test(path);

/** Beyond SKILL.md a path has to lie in a folder that the skill has, and the agent has to be sent to it. */
function isOwnInReference(context: RuleContext, document: TextDocument, mention: Mention): boolean {
  const { path, start, range, place, anchored } = mention;
  if (place === "listing" || TEACHES_SKILLS.test(context.skill.name)) return false;
  if (anchored) return !isInCommand(document, mention);
  if (invocationOf(document, mention) === "interpreted" && !isLikeOwnScripts(context, path)) return false;
  if (place === "shell") return invocationOf(document, mention) === "interpreted" && !runsElsewhere(document, start);
  if (!SPEC_FOLDER.test(path) || !inventoryOf(context).has(path.slice(0, path.indexOf("/")))) return false;
  const sentence = sentenceAround(document.text, [start, range[1]]);
  if (isSaidToBeElsewhere(sentence) || FOLDER_CHANGE.test(sentence.before)) return false;
  const line = lineBefore(document.text, start);
  if (tellsToRead(line) || invocationOf(document, mention) === "interpreted") return true;
  return path.startsWith("reference") && OPENS_ITEM.test(line);
}

/** Whether the skill has scripts of that language in that folder, and the name is not one that any project has. */
function isLikeOwnScripts(context: RuleContext, path: string): boolean {
  const isAlike = (file: string): boolean =>
    posix.dirname(file) === posix.dirname(path) && posix.extname(file) === posix.extname(path);
  return !isCommonScriptName(posix.basename(path)) && inventoryOf(context).files.some(isAlike);
}

/** Commands have a rule of their own, which knows the folder that they run in. */
function isInCommand({ text, markdown }: TextDocument, { place, start }: Mention): boolean {
  if (place === "shell" || place === "listing") return true;
  const span = markdown.codeSpanAt(start);
  return span !== undefined && /\S\s+\S/.test(text.slice(span.content[0], span.content[1]));
}

/**
 * Whether a path that starts by going up is meant from the skill's place, and not from some folder of the user's. That
 * a file is there is sign enough. For a missing one, the path has to look like another skill's or a shared one.
 */
export function isMeantOutside(
  context: RuleContext,
  document: TextDocument,
  mention: Mention,
  target: PathTarget,
): boolean {
  const { path, start, range, anchored } = mention;
  if (isInCommand(document, mention)) return false;
  const sentence = sentenceAround(document.text, [start, range[1]]);
  if (isHedged(sentence) || isExample(sentence) || isOutput(sentence)) return false;
  if (target.state !== "missing") return true;
  if (
    isMadeUp(path) ||
    TEACHES_SKILLS.test(context.skill.name) ||
    /\b(?:no|not|never|avoid)\b|n't/i.test(sentence.before)
  )
    return false;
  if (anchored || /\/SKILL\.md$|\/(?:references?|_?shared)\/.*\.md$/.test(path)) return true;
  const hasFolder = pathsOf(context).resolve(posix.dirname(target.path)).state !== "missing";
  return hasFolder && /\w\//.test(path) && tellsToRead(sentence.before);
}

/** Whether a code block's commands are for another folder, by its own `cd` or by the line above it. */
function runsElsewhere({ text, markdown }: TextDocument, offset: number): boolean {
  const blockStart = itemAt(markdown.codeBlocks, offset)?.range[0] ?? offset;
  const leadIn = linesAbove(text, blockStart).find((line) => line.trim() !== "") ?? "";
  const above = text.slice(Math.max(blockStart, offset - 1000), offset);
  return FOLDER_CHANGE.test(above) || isSaidToBeElsewhere({ before: `${leadIn},`, after: "" });
}

/** The skill has a file that differs only in letter case or folder, which is itself a strong sign. */
function ownershipOfMisspelt(document: TextDocument, mention: Mention, actual: string): Ownership {
  const { path, anchored, start, range, place } = mention;
  if (anchored || invocationOf(document, mention)) return "sure";
  const sentence = sentenceAround(document.text, [start, range[1]]);
  // A skill that writes DESIGN.md may well explain how in design.md.
  if (isOutput(sentence)) return "output";
  if (isSaidToBeElsewhere(sentence) || !path.includes(".")) return undefined;
  if (path.includes("/")) return place === "listing" ? "likely" : "sure";
  if (PROJECT_FILE.test(path) || place === "shell" || place === "listing") return undefined;
  return !actual.includes("/") || tellsToRead(sentence.before) ? "likely" : undefined;
}
