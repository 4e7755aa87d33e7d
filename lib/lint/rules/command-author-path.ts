import { type PathUse, pathUsesIn } from "../commands/command-paths.ts";
import { commandsWithCues, isDisowned, isShownAsExample, type ShellCommand } from "../commands/commands.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { absolutePathsIntoSkill, homePathsInScripts, type WrittenPath } from "../commands/machine-paths.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { documentsWithCues } from "../content/patterns.ts";
import { sentenceAround } from "../content/surroundings.ts";
import { isMadeUp } from "../content/wording.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

const CUES = ["/Users/", "\\Users\\", "/home/", "/mnt/"];
const HOME_FOLDER =
  /^(?:\$\{\w+:-)?((?:[A-Za-z]:|(?:\/mnt)?\/[a-z])?\/(Users|home)\/([\p{L}\d._-]+(?: \p{Lu}\p{L}+)?))\/(.+)/u;
// A drive of Windows, as WSL mounts it. Every machine has the folders of C:.
const DRIVE = /^(\/mnt\/[d-z])\/(.+)/;
const PLACEHOLDER_NAME = /^(?:you|your.*|my.*|me|.*name|x+|\.+|someone|somebody|example.*|foo|[A-Z_]+|.)$/;
// Names that examples use, and accounts of systems, images and hosted agents.
const COMMON_NAME =
  /^(?:.*user\d*|alice|bob|carol|(?:john|jane|joe|j)[._-]?(?:doe|smith)?|dev|developer|demo|test|admin|administrator|shared|public|default|guest|runner|ubuntu|debian|node|app|agent|claude|oai|sandbox|vscode|coder|jovyan|vagrant|pi|git|deploy|jenkins|circleci|travis|linuxbrew|zhangsan)$/i;
// Under /home, a name is as often a service's. These folders are a person's.
const PERSONAL_FOLDER =
  /^(?:Documents|Desktop|Downloads|Dropbox|projects?|code|dev|work|repos?|git(?:hub)?|src|clawd|\.(?:claude|codex|agents|openclaw|nvm))\//i;
const WORKS_ON_FILES = /^(?:ls|find|grep|rg|cp|mv|mkdir|git)$/;
const SAYS_WHERE =
  /\b(?:stored|located|lives?|kept|saved?|read|location|directory|folder|vault|data|root)\b|位于|目录|保存/i;
const SPEAKS_OF_FORM =
  /\b(?:absolute|relative|hard-?coded?|becomes?|expands?|resolves?|instead|not|never|if)\b|→|->|绝对|相对/i;

const FILES = { "scripts/scale.py": "print(28)\n" };

export const commandAuthorPath: Rule = {
  id: "command-author-path",
  scope: "content",
  severity: "warn",
  summary: { en: "No command needs the author's machine", zh: "命令不依赖作者本人的机器" },
  explanation: {
    en: "A path in one person's home folder leads nowhere for anyone else, in a command or in a script's code. So does any absolute path into the skill itself. Placeholders such as `/Users/you`, the accounts of containers and services, and examples of the user's own files are left alone.",
    zh: "某个人主目录下的路径，无论写在命令还是脚本代码中，在别人的机器上都不存在；指向技能自身的绝对路径也是如此。`/Users/you` 之类的占位符、容器和服务的账户，以及作为示例的用户文件不会被报告。",
  },
  examples: {
    bad: withBody("Run `python3 /Users/sam/work/demo/scripts/scale.py`.", FILES),
    good: withBody("Run `python3 scripts/scale.py`.", FILES),
  },
  cues: CUES,
  *check(context) {
    const uses = commandsWithCues(context, CUES, /[/\\]Users[/\\]|\/home\/|\/mnt\/[a-z]\//).flatMap(usesIn);
    const all = [...uses.flatMap((use) => inCommand(context, use) ?? []), ...outsideCommands(context)];
    const found = groupedBy(all, ({ file, range }) => `${file} ${range[1]}`).map(([first]) => first);
    for (const group of groupedBy(found, ({ owner }) => owner)) {
      const { file, range, root, own } = group.find(({ own }) => own) ?? group[0];
      yield {
        file,
        range,
        message: withCount(
          {
            en: `This path under ${root} exists only on one machine.`,
            zh: `${root} 下的这个路径只存在于某一台机器上。`,
          },
          group.length,
        ),
        hint: own
          ? { en: `Write it from the skill's folder: ${own}`, zh: `请从技能文件夹写起：${own}` }
          : {
              en: "Ship the file with the skill, or take its place from the user or an environment variable.",
              zh: "请让文件随技能发布，或由用户或环境变量提供它的位置。",
            },
      };
    }
  },
};

/** What is passed to other programs is mostly an example of the user's input. */
function usesIn(command: ShellCommand): PathUse[] {
  const { words, runner, program, args } = command;
  const operands = WORKS_ON_FILES.test(program) ? args : [];
  const interpreter = runner.length > 0 ? words.slice(0, 1) : [];
  return [
    ...pathUsesIn(command).filter(({ role }) => role !== "passed"),
    ...[...interpreter, ...operands].map((word) => ({ command, word, role: "read" as const })),
  ];
}

interface MachinePath extends Pick<WrittenPath, "file" | "range"> {
  readonly root: string;
  /** The account or the drive. */
  readonly owner: string;
  /** The skill's own file that it means. */
  readonly own?: string | undefined;
}

/** Undefined for a path that is in no home folder and on no drive, or whose owner is a placeholder. */
function placeOf(path: string): { root: string; owner: string; rest: string; isPersonal: boolean } | undefined {
  const [, drive, onDrive] = DRIVE.exec(path) ?? [];
  const [, root = drive, kind, owner = drive, rest = onDrive] = HOME_FOLDER.exec(path) ?? [];
  if (!root || !owner || !rest || PLACEHOLDER_NAME.test(owner) || /\.\.\.|…|path\/to/.test(rest)) return undefined;
  return { root, owner, rest, isPersonal: kind !== "home" || PERSONAL_FOLDER.test(rest) };
}

const isOnlyAnExample = (owner: string, rest: string): boolean =>
  COMMON_NAME.test(owner) || isMadeUp(rest) || /(?:^|\/)(?:my-?\w+|project)(?:\/|$)/i.test(rest);

function* outsideCommands(context: RuleContext): Generator<MachinePath> {
  for (const { path, ...found } of absolutePathsIntoSkill(context)) {
    const root = /^[^/]*\/[^/]+/.exec(path)?.[0] ?? path;
    const place = HOME_FOLDER.test(path) ? placeOf(path) : { root, owner: root };
    if (place) yield { ...found, ...place };
  }
  const cued = new Set(documentsWithCues(context, CUES).map(({ document }) => document.file));
  for (const { path, ...found } of cued.size > 0 ? homePathsInScripts(context, (file) => cued.has(file)) : []) {
    const place = placeOf(path);
    if (place?.isPersonal && !isOnlyAnExample(place.owner, place.rest)) yield { ...found, ...place };
  }
}

function inCommand(context: RuleContext, { command, word, role }: PathUse): MachinePath | undefined {
  const place = placeOf(word.text.replace(/\\+/g, "/"));
  if (!place || isDisowned(command)) return undefined;
  const { root, owner, rest, isPersonal } = place;
  const found = { file: command.document.file, range: word.range, root, owner };
  const [, own] = `/${rest}`.split(`/${context.skill.folderName}/`).slice(-2);
  if (own && inventoryOf(context).has(own)) return { ...found, own };
  const isNeeded = isPersonal || (role === "run" && command.runner.length > 0);
  if (!isNeeded || isOnlyAnExample(owner, rest) || isShownAsExample(command, word)) return undefined;
  // A line of output, or of a list, starts with a path too.
  if (
    command.place === "block" &&
    command.runner.length + command.args.length === 0 &&
    role === "run" &&
    !/\.sh$/.test(rest)
  )
    return undefined;
  if (role !== "named") return found;
  const { before, after } = sentenceAround(command.document.text, command.passage);
  return SAYS_WHERE.test(before) && !SPEAKS_OF_FORM.test(`${before} ${after}`) ? found : undefined;
}
