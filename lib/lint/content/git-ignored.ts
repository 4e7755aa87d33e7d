import type { Range } from "../../core/diagnostic.ts";
import type { RuleContext } from "../context.ts";
import { sentenceAround } from "./surroundings.ts";
import { isHedged, isOutput } from "./wording.ts";

/** Each is searched for in SKILL.md, so their number is bounded. */
const MAX_FILES = 500;
/** What each user is meant to make, or the skill makes while it runs. */
const LOCAL_FILE = /(?:^|[/._-])(?:local|cache|state|logs?|outputs?|tmp|config|settings)(?:$|[/._-])/i;
const SAID_TO_BE_LOCAL =
  /ignored?\b|not (?:committed|tracked|checked in)|\b(?:download|generat|buil[dt])|忽略|生成|下载/i;

/** The files that SKILL.md needs and this folder has, but which a clone of the repository lacks. */
export function gitIgnoredReferences({ skill, manifest }: RuleContext): { path: string; range: Range }[] {
  const { text, file, bodyStart } = manifest;
  const named = [...skill.files.keys()]
    .slice(0, MAX_FILES)
    .filter((path) => path !== file && text.includes(path, bodyStart) && !LOCAL_FILE.test(path));
  if (named.length === 0) return [];
  const ignored = skill.outside.gitIgnored([file, ...named]);
  // The whole skill is kept out of the repository, as an installed copy often is.
  if (ignored.includes(file)) return [];
  return ignored.flatMap((path) => {
    const start = text.indexOf(path, bodyStart);
    const range: Range = [start, start + path.length];
    const sentence = sentenceAround(text, range);
    const isMeant =
      isHedged(sentence) || isOutput(sentence) || SAID_TO_BE_LOCAL.test(`${sentence.before} ${sentence.after}`);
    return isMeant ? [] : { path, range };
  });
}
