import { itemAt } from "../../skill/markdown.ts";
import type { RuleContext } from "../context.ts";
import { entryOf, type TextDocument } from "./documents.ts";
import { inventoryOf, type Presence } from "./inventory.ts";
import { invocationOf, type Mention, SPEC_FOLDER } from "./mentions.ts";
import { lineBefore, linesAbove, sentenceAround } from "./surroundings.ts";
import { isExample, isHedged, isMadeUp, isOutput, isSaidToBeElsewhere, tellsToRead } from "./wording.ts";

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
  /skills?[- ](?:creat|writ|author|develop|build|design)|(?:creat|writ|author|build)\w*[- ](?:\w+[- ])?skill/i;
const OPENS_ITEM = /^\s*(?:[-*+|]|\d+[.)]|#+)\s+[`*]*$/;
const SHELL_READS = /\b(?:cat|less|head|cp|Read)[ (]["']?$/;
const SHELL_WRITES = /(?:[^<>-]>>?|\btee|\btouch| -o| --out(?:put)?)[ =]+["']?$/;
const FOLDER_CHANGE = /(?:^|[\s(`])(?:cd|pushd) +(?!\S*(?:skill|baseDir))|\bgit clone\b/i;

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
export function ownershipOf(context: RuleContext, mention: Mention, presence: Presence): Ownership {
  const entry = entryOf(context);
  if (presence.state === "misspelt") return ownershipOfMisspelt(entry, mention, presence.actual);
  const { path, place, anchored, start, range } = mention;

  // Step 1: the path. It lies in a folder of the spec, in one that the skill has, or in one that was left out.
  const inSpecFolder = SPEC_FOLDER.test(path);
  const hasFolder = inventoryOf(context).has(path.slice(0, Math.max(0, path.indexOf("/"))));
  const isLeftOut = presence.state === "left-out";
  if (!anchored && !inSpecFolder && !isLeftOut && (!hasFolder || PROJECT_FOLDER.test(path))) return undefined;
  const runs = invocationOf(entry, mention) !== undefined;
  const hasExtension = /[^/]\.[a-z]\w*$/i.test(path);
  if (isMadeUp(path) || !(runs || hasExtension)) return undefined;
  const line = lineBefore(entry.text, start);
  // A skill also keeps settings and state, which it makes on first use. Only what an author writes must be there.
  const isMaterial = isLeftOut
    ? (anchored && !path.startsWith(".")) || (tellsToRead(line) && OWN_UNSHIPPED.test(path))
    : path.endsWith(".md") || MATERIAL_FOLDER.test(path);
  if (!inSpecFolder && !runs && !isMaterial) return undefined;

  // Step 2: the words around it. In a code block the command decides, and in prose the sentence.
  const inBlock = place === "shell" || place === "listing";
  const sentence = sentenceAround(entry.text, [start, range[1]]);
  if (!runs && (SHELL_WRITES.test(line) || (!inBlock && isOutput(sentence)))) return "output";
  const isNeeded = inBlock ? runs || anchored || SHELL_READS.test(line) : !isHedged(sentence) && !isExample(sentence);
  if (!isNeeded) return undefined;
  // An anchored path cannot mean another folder, whatever the words say.
  if (anchored) return runs || inSpecFolder ? "sure" : "likely";
  const isElsewhere = inBlock
    ? runsElsewhere(entry, start)
    : isSaidToBeElsewhere(sentence) || FOLDER_CHANGE.test(sentence.before);
  if (isElsewhere) return undefined;

  // Step 3: the strength of the signs. A path in plain prose needs all of them, and one set as code any one.
  if (runs && hasFolder && inSpecFolder) return "sure";
  // A skill about writing skills is full of other skills' paths.
  if (TEACHES_SKILLS.test(context.skill.name)) return undefined;
  const looksOwn = hasFolder || isLeftOut || path.startsWith("reference");
  const isPointedAt = tellsToRead(line) || OPENS_ITEM.test(line);
  const isLikely = place === "prose" ? looksOwn && inSpecFolder && isPointedAt : looksOwn || runs || isPointedAt;
  return isLikely ? "likely" : undefined;
}

/** Whether a code block's commands are for another folder, by its own `cd` or by the line above it. */
function runsElsewhere({ text, markdown }: TextDocument, offset: number): boolean {
  const blockStart = itemAt(markdown.codeBlocks, offset)?.range[0] ?? offset;
  const leadIn = linesAbove(text, blockStart).find((line) => line.trim() !== "") ?? "";
  const above = text.slice(Math.max(blockStart, offset - 1000), offset);
  return FOLDER_CHANGE.test(above) || isSaidToBeElsewhere({ before: `${leadIn},`, after: "" });
}

/** The skill has a file that differs only in letter case or folder, which is itself a strong sign. */
function ownershipOfMisspelt(entry: TextDocument, mention: Mention, actual: string): Ownership {
  const { path, anchored, start, range, place } = mention;
  if (anchored || invocationOf(entry, mention)) return "sure";
  const sentence = sentenceAround(entry.text, [start, range[1]]);
  // A skill that writes DESIGN.md may well explain how in design.md.
  if (isOutput(sentence)) return "output";
  if (isSaidToBeElsewhere(sentence) || !path.includes(".")) return undefined;
  if (path.includes("/")) return place === "listing" ? "likely" : "sure";
  if (PROJECT_FILE.test(path) || place === "shell" || place === "listing") return undefined;
  return !actual.includes("/") || tellsToRead(sentence.before) ? "likely" : undefined;
}
