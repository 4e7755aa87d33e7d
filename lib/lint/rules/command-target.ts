import { posix } from "node:path";
import { nameOf } from "../../core/paths.ts";
import { remembered } from "../../core/remembered.ts";
import { type CommandPath, commandPathsOf, holdsInProject, PATH_CUES } from "../commands/command-paths.ts";
import { commandDocumentsOf, commandsAround, isDisowned, isShownAsExample } from "../commands/commands.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { entryOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { climbOf, pathsOf } from "../content/paths.ts";
import { lineBefore } from "../content/surroundings.ts";
import { tellsToRead } from "../content/wording.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

// Made by a build or a setup step, and so in no repository.
const GENERATED = /(?:^|\/)(?:dist|build|out|target|node_modules|\.?venv|\.env)(?:\/|$)|(?:^|\/)bin\/[^.]+$/;
// Such a skill is full of the paths of plugins that its user is to write.
const TEACHES_PLUGINS =
  /(?:plugin|hook|command|skill|mcp)s?[- ](?:creat|writ|author|develop|build|structure|integrat|setting)|(?:creat|writ|author|build|develop|scaffold)\w*[- ](?:[\w-]+ ){0,3}(?:plugin|hook|skill|slash command)/i;
const IN_ANOTHER_SKILL = /^(?:\.\.\/)+(?:[\w-]+\/)+scripts\//;

const RELATIVE_RUN =
  /\b(?:python3?|node|(?:ba)?sh|uv run) (?:\.\/)?(\w[\w./-]{0,200}\/[\w.-]+\.(?:py|sh|[cm]?[jt]s))\b/g;
// Such a skill is for work in the repository that holds it.
const SPEAKS_OF_REPOSITORY =
  /\b(?:this|the) (?:[\w-]+ )?(?:repo(?:sitory)?|monorepo|checkout)\b|\b(?:repo(?:sitory)?|project)[ -]root\b|仓库根/i;

const CALLER = { "scripts/all.sh": '#!/bin/sh\npython3 "$(dirname "$0")/scale.py"\n' };

export const commandTarget: Rule = {
  id: "command-target",
  scope: "content",
  severity: "error",
  summary: { en: "What a command runs travels with the skill", zh: "命令运行的文件随技能一起分发" },
  explanation: {
    en: "A command or a shell script may run a file of another skill, of the plugin or of the project, as long as that file is there when the skill is used. A missing file is an error. One that exists, but stays behind when the skill is installed, is a warning. `ref-missing` reports the skill's own files in SKILL.md.",
    zh: "命令或 shell 脚本可以运行其他技能、插件或项目中的文件，前提是使用技能时该文件就在那里。文件不存在属于错误；文件存在但安装技能时不会被带上，则给出警告。SKILL.md 中提到的技能自身文件由 `ref-missing` 报告。",
  },
  examples: {
    bad: withBody("Run `sh scripts/all.sh`.", CALLER),
    good: withBody("Run `sh scripts/all.sh`.", { ...CALLER, "scripts/scale.py": "print(28)\n" }),
  },
  cues: PATH_CUES,
  *check(context) {
    const broken = commandPathsOf(context).filter(
      (path) => (isMissing(context, path) || staysBehind(context, path)) && !isDisowned(path.command),
    );
    for (const group of groupedBy(broken, causeOf)) {
      const [first] = group;
      const finding = first.target.state === "missing" ? missing(context, first) : leftBehind(first);
      const message = withCount(finding.message, group.length);
      yield { ...finding, message, file: first.command.document.file, range: first.word.range };
    }
    yield* runsFromRepository(context);
  },
};

/** Commands such as `python3 tools/x.py`, which find their script only from a folder above an installed skill. */
function* runsFromRepository(context: RuleContext): Generator<Finding> {
  const entry = entryOf(context);
  const paths = pathsOf(context);
  const isLeft = remembered((written: string): boolean => {
    if (inventoryOf(context).has(written) || paths.travel.kind === "project" || !paths.travel.repository) return false;
    const isPlaced = /(?:^|\/)[\w.-]*skills\//.test(written) || written.includes(`${context.skill.folderName}/`);
    return !isPlaced && paths.resolveFromAbove(written)?.state === "stays-behind";
  });
  const runs = [...entry.text.matchAll(RELATIVE_RUN)].filter(([, written = ""]) => isLeft(written));
  const left = new Set(runs.map(([, written]) => written));
  const needed = [...new Set(runs.map(({ index }) => commandsAround(entry, index)))]
    .flat()
    .filter(
      (command) => left.has(command.script?.text.replace(/^\.\//, "")) && !command.afterCd && !isDisowned(command),
    );
  const word = needed[0]?.script;
  if (!word || SPEAKS_OF_REPOSITORY.test(entry.text)) return;
  const finding = leftBehind({ word });
  yield { ...finding, range: word.range, message: withCount(finding.message, needed.length) };
}

/** All that stays behind in one folder has one cause. */
const causeOf = ({ target: { state, path } }: CommandPath): string =>
  state === "missing" ? path : path.split("/", climbOf(path) + 1).join("/");

function staysBehind(context: RuleContext, path: CommandPath): boolean {
  const { target, role, from, command } = path;
  // Outside a plugin, the variable is the cause, and command-variable says so.
  if (target.state !== "stays-behind" || role === "assigned") return false;
  // A path that starts by going up is ref-depth's.
  if (role === "named") return from === "above" && /\.\w+$/.test(target.path) && isSentTo(path);
  if (command.place === "script" && testedWordsOf(context).has(path.word.text)) return false;
  if (role === "passed" && from !== "skill") return false;
  if (from === "plugin") return pathsOf(context).travel.kind === "plugin";
  return (from === "skill" || (role !== "entered" && !command.afterCd)) && !holdsInProject(context, path);
}

/** The words that the skill's shell scripts test, as with `[ -x … ]`. */
const testedWordsOf = sharedAnalysis((context) => {
  const scripts = [...commandDocumentsOf(context)].filter(({ isMarkdown }) => !isMarkdown);
  const tests = scripts
    .flatMap((script) => commandsAround(script, 0))
    .filter(({ program }) => /^(?:\[\[?|test)$/.test(program));
  return new Set(tests.flatMap(({ args }) => args.map(({ text }) => text)));
});

const isSentTo = ({ command: { document, passage } }: CommandPath): boolean =>
  tellsToRead(lineBefore(document.text, passage[0])) || document.text.startsWith("](", passage[0] - 2);

function isMissing(context: RuleContext, path: CommandPath): boolean {
  const { target, role, from, command, word } = path;
  if (target.state !== "missing" || GENERATED.test(target.path)) return false;
  if (command.place === "script") return role === "run" && from !== "plugin" && !holdsInProject(context, path);
  const isOwn = climbOf(target.path) === 0;
  if (isOwn && from !== "plugin" && command.document.file === context.manifest.file) return false;
  // Settings and state are made on first use. Only what an author writes must be there.
  const isWritten =
    /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s)$|(?:^|\/)(?:references?|skills|agents)\/.*\.md$/.test(word.text) ||
    (/\.md$|\/(?:templates|assets|references?)\/.*\.\w+$/.test(word.text) && (role === "read" || isSentTo(path)));
  if (role !== "run" && !(from === "plugin" && role !== "passed" && isWritten)) return false;
  if (TEACHES_PLUGINS.test(`${context.skill.name} ${context.manifest.data.description}`)) return false;
  const paths = pathsOf(context);
  if (from === "plugin") {
    const { kind, plugins } = paths.travel;
    const isInOuterPlugin = plugins.length > 1 && paths.resolveFromAbove(word.text.slice(path.prefix.length));
    return kind === "plugin" && !isInOuterPlugin && !isShownAsExample(command, word);
  }
  if (from === "skill") return !isShownAsExample(command, word);
  if (command.afterCd || holdsInProject(context, path)) return false;
  if (from !== "relative") return true;
  const fromDocument = paths.resolve(posix.join(posix.dirname(command.document.file), word.text));
  return IN_ANOTHER_SKILL.test(word.text) && fromDocument.state === "missing";
}

function missing(context: RuleContext, { word, command }: CommandPath): Finding {
  const own = inventoryOf(context).named(nameOf(word.text));
  const isReference = command.place !== "script" && command.document.file !== context.manifest.file;
  return {
    // As with links: an agent may never open a reference.
    severity: isReference ? "warn" : "error",
    message: { en: `${word.text} does not exist.`, zh: `${word.text} 不存在。` },
    hint: own
      ? { en: `The skill's own folder has ${own}.`, zh: `技能自身的目录中有 ${own}。` }
      : { en: "Add the file, or correct the path.", zh: "请添加该文件，或更正路径。" },
  };
}

function leftBehind({ word }: Pick<CommandPath, "word">): Finding {
  return {
    severity: "warn",
    message: {
      en: `${word.text} lies outside the skill, and stays behind when the skill is installed.`,
      zh: `${word.text} 位于技能之外，安装技能时不会被带上。`,
    },
    hint: {
      en: "Copy it into the skill, or ship both in one plugin.",
      zh: "请把它复制到技能中，或把两者放进同一个插件发布。",
    },
  };
}
