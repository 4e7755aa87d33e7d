import { itemAt } from "../../skill/markdown.ts";
import type { Subject } from "../rule.ts";
import { type Document, entryOf } from "./documents.ts";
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

export function ownershipOf(subject: Subject, mention: Mention, presence: Presence): Ownership {
  const entry = entryOf(subject);
  if (presence.state === "misspelt") return ownershipOfMisspelt(entry, mention, presence.actual);
  const { path, place, anchored, start, range } = mention;
  const inSpecFolder = SPEC_FOLDER.test(path);
  const hasFolder = inventoryOf(subject).has(path.slice(0, Math.max(0, path.indexOf("/"))));
  const isLeftOut = presence.state === "left-out";
  if (!anchored && !inSpecFolder && !isLeftOut && (!hasFolder || PROJECT_FOLDER.test(path))) return undefined;

  const runs = invocationOf(entry, mention) !== undefined;
  if (isMadeUp(path) || !(runs || /[^/]\.[a-z]\w*$/i.test(path))) return undefined;
  const line = lineBefore(entry.text, start);
  // Beside its own material a skill keeps settings and state, which it makes on first use.
  const isMaterial = isLeftOut
    ? (anchored && !path.startsWith(".")) || (tellsToRead(line) && OWN_UNSHIPPED.test(path))
    : path.endsWith(".md") || MATERIAL_FOLDER.test(path);
  if (!inSpecFolder && !runs && !isMaterial) return undefined;

  const inBlock = place === "shell" || place === "listing";
  const sentence = sentenceAround(entry.text, [start, range[1]]);
  if (!runs && (SHELL_WRITES.test(line) || (!inBlock && isOutput(sentence)))) return "output";
  if (inBlock ? !runs && !anchored && !SHELL_READS.test(line) : isHedged(sentence) || isExample(sentence))
    return undefined;
  if (anchored) return runs || inSpecFolder ? "sure" : "likely";

  if (inBlock ? runsElsewhere(entry, start) : isSaidToBeElsewhere(sentence) || FOLDER_CHANGE.test(sentence.before)) {
    return undefined;
  }
  if (runs && hasFolder && inSpecFolder) return "sure";
  // A skill about writing skills is full of other skills' paths.
  if (TEACHES_SKILLS.test(subject.skill.name)) return undefined;
  const looksOwn = hasFolder || isLeftOut || path.startsWith("reference");
  if (place === "prose")
    return looksOwn && inSpecFolder && (tellsToRead(line) || OPENS_ITEM.test(line)) ? "likely" : undefined;
  return looksOwn || runs || tellsToRead(line) || OPENS_ITEM.test(line) ? "likely" : undefined;
}

/** Whether a code block's commands are for another folder, by its own `cd` or by the line above it. */
function runsElsewhere({ text, markdown }: Document, offset: number): boolean {
  const blockStart = itemAt(markdown.codeBlocks, offset)?.range[0] ?? offset;
  const leadIn = linesAbove(text, blockStart).find((line) => line.trim() !== "") ?? "";
  const above = text.slice(Math.max(blockStart, offset - 1000), offset);
  return FOLDER_CHANGE.test(above) || isSaidToBeElsewhere({ before: `${leadIn},`, after: "" });
}

function ownershipOfMisspelt(entry: Document, mention: Mention, actual: string): Ownership {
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
