import type { Sentence } from "./surroundings.ts";

// What the words around a path say about it, in English, Chinese and Japanese.

const MADE_UP =
  /(?:^|[/_-])(?:foo|bar|baz|xxx+|yyy+|xyz|your|my|some|path\/to|(?:file|script|skill|topic)[-_]?name)(?:$|[/._-])|(?:^|\/)(?:name|file|topic|[XY])\.\w+$|YYYY|NNN|XX|(?:^|[^A-Z])N[./-]/;

/** Whether a path only shows the form of one: `references/filename.md`, `phaseN.md`. */
export const isMadeUp = (path: string): boolean => MADE_UP.test(path);

const COMMON_SCRIPT =
  /^(?:main|app|run|cli|index|server|setup|manage|train|test|build|script|deploy|install|seed|migrate)\./;

/** Whether the user's project is as likely to have a script of this name. */
export const isCommonScriptName = (name: string): boolean => COMMON_SCRIPT.test(name);

const HEDGE =
  /\b(?:if|when|where) (?:any|present|available|there is one|(?:it|one|they|(?:the|that|this) file) (?:exists?|is (?:present|there|available))|exists?)\b|\((?:optional|future|planned|todo|tbd|coming soon|not yet \w+|to be (?:added|created|written))\)|\bmay not exist|^`? \| (?:removed|deleted|renamed|moved)\b|如有|若有|如果有|如果?存在|若存在|[（(]可选[）)]|あれば/i;
const CONDITION = /(?:\b(?:if|whether|when)|如果|若)[^,，]{0,40}$/i;

/** Whether the author says that the file may not be there. */
export function isHedged({ before, after }: Sentence): boolean {
  if (HEDGE.test(before.slice(-60)) || HEDGE.test(after.slice(0, 60))) return true;
  return (
    CONDITION.test(before) && /^\W*(?:exists|is (?:present|missing|absent)|does(?:n't| not) exist|存在)/.test(after)
  );
}

const EXAMPLE =
  /\b(?:e\.g\.|for (?:example|instance)\b|such as\b|(?<!would |['’]d |you )like\b|(?:examples?|good|bad)\**:|say\b)|例如|比如|示例|例[:：]|[（(，]如[:： `]/i;

export function isExample({ before, after }: Sentence): boolean {
  return EXAMPLE.test(before) || /^[^,.]{0,60}\bwould\b/.test(after);
}

const WRITES = String.raw`\b(?:creat|writ|sav|generat|output|produc|add|append|stor|put|plac|mov|renam|delet|remov|export|emit|scaffold|cach)(?:e|es|s|ed|ing|ten)?\b`;
// The path is the verb's object or its goal, and not what the work follows: "write it as in `references/form.md`".
const WRITING = new RegExp(
  String.raw`${WRITES}(?: (?:an?|the|new|file|script)\b)*[\s:\`*"]*$|${WRITES}(?![^\`]*\b(?:using|following|described|defined|template|according)\b).* (?:(?:in)?to|at|as|in|called|named|and)[\s:\`*"]*$|(?:创建|新建|生成|写入|保存|输出|添加|删除)[^，（按据考见照]{0,12}$`,
  "i",
);
const WRITTEN_LATER =
  /^\W*(?:is|are|will be|gets?) (?:\w+ )?(?:created|written|generated|saved|removed|deleted)|^[`*\s]*(?:[会将]?(?:自动)?(?:生成|创建)的?(?:$|[，,])|[をに](?:作成|保存|出力|生成))/i;

/** Whether the file is to be made, rather than found. */
export function isOutput({ before, after }: Sentence): boolean {
  const isOrder = /\b(?:create|add) (?:\w+ )?template:\W*$/i.test(before);
  return (WRITING.test(before.slice(-80)) && !tellsToRead(before)) || isOrder || WRITTEN_LATER.test(after);
}

const ORDER_TO_WRITE =
  /(?:^|[.:]\**\s)\W*(?:create|generate|write|save|move|split|extract|scaffold)\b(?!.*\b(?:using|from|with|templates?|see|read|per)\b).*:\**\s*$|(?:创建|新建|生成|拆分)[^，。按据考见照]{0,20}[:：]\s*$/i;

/** Whether the line above a list has the reader make the files in it. */
export const leadsToOutputs = (leadIn: string): boolean => !leadIn.startsWith("#") && ORDER_TO_WRITE.test(leadIn);

const BUNDLED_FILES =
  /^[#*\s]+(?:(?:bundled|included|additional|supporting) )?(?:resources|reference files|references|assets|scripts)[*:\s]*$/i;

/** Whether the title above a list says that it names the skill's own files. */
export const namesBundledFiles = (leadIn: string): boolean => BUNDLED_FILES.test(leadIn);

const READING =
  /(?:\b(?:see|read|consult|load|follow|open|run|execute|use|refer to|check)|copy|(?:template|schema|script|helper)(?: is)?(?: in| at)?|[见读取考阅看行照]|[使调]用|位于)[\s:：`*("'@]*$/i;

export const tellsToRead = (before: string): boolean => READING.test(before);

const ANOTHER_PLACE =
  /\b(?:repo(?:sitory)?|project|codebase|marketplace|plugin|workspace|upstream|package)(?:'s| root)\b|\b(?:in|of|from|at) (?:the|this|your|a|that|each|their) (?:[\w`*-]+ )?(?:repo(?:sitory)?|project|codebase|marketplace|plugin|workspace|monorepo)\b|(?:项目|仓库)(?:根|[的中里下内])|リポジトリ|プロジェクト/i;
const ANOTHER_SKILL =
  /(?<![\w-])(?!(?:this|the|a|current|own)\b)[\w-]+[`*]* skill\b(?! (?:dir|folder|root))|`\/?[a-z\d]+(?:[-:][a-z\d]+)+`(?:'s)?[\s(→]*`?$|`[a-z\d-]+-skill`[^`]*\([^)]*$|https?:\/\/|\b(?:its|their|no|never|not|former|old)\b[^,]{0,12}$/i;

/** Whether the path is said to lie in the user's project, in another skill, or nowhere. */
export function isSaidToBeElsewhere({ before, after }: Sentence): boolean {
  const tail = /^[`*]* *\(?(?:in|of|from|at) .{0,40}/.exec(after)?.[0] ?? "";
  return [before, `${tail},`].some((words) => ANOTHER_PLACE.test(words) || ANOTHER_SKILL.test(words));
}
