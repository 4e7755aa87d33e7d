import { type PathUse, pathUsesIn } from "../commands/command-paths.ts";
import { commandsWithCues, isDisowned, isShownAsExample, type ShellCommand } from "../commands/commands.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { sentenceAround } from "../content/surroundings.ts";
import { isMadeUp } from "../content/wording.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

const CUES = ["/Users/", "\\Users\\", "/home/", "/mnt/"];
const HOME_FOLDER = /^(?:\$\{\w+:-)?((?:[A-Za-z]:|(?:\/mnt)?\/[a-z])?\/(Users|home)\/([\p{L}\d._-]+))\/(.+)/u;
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
    en: "A path in one person's home folder leads nowhere for anyone else. Placeholders such as `/Users/you`, the accounts of containers and services, and examples of the user's own files are left alone.",
    zh: "某个人主目录下的路径，在别人的机器上并不存在。`/Users/you` 之类的占位符、容器和服务的账户，以及作为示例的用户文件不会被报告。",
  },
  examples: {
    bad: withBody("Run `python3 /Users/sam/work/demo/scripts/scale.py`.", FILES),
    good: withBody("Run `python3 scripts/scale.py`.", FILES),
  },
  cues: CUES,
  *check(context) {
    const uses = commandsWithCues(context, CUES, /[/\\]Users[/\\]|\/home\/|\/mnt\/[a-z]\//).flatMap(usesIn);
    const found = uses.flatMap((use) => machinePathOf(context, use) ?? []);
    for (const group of groupedBy(found, ({ owner }) => owner)) {
      const { use, root, own } = group.find(({ own }) => own) ?? group[0];
      yield {
        file: use.command.document.file,
        range: use.word.range,
        message: withCount(
          {
            en: `This path under ${root} exists only on one machine.`,
            zh: `${root} 下的这个路径只存在于某一台机器上。`,
          },
          group.length,
        ),
        hint: own
          ? { en: `Write it from the skill's folder: ${own}`, zh: `请从技能目录写起：${own}` }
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
    ...pathUsesIn(command),
    ...[...interpreter, ...operands].map((word) => ({ command, word, role: "read" as const })),
  ];
}

interface MachinePath {
  readonly use: PathUse;
  readonly root: string;
  /** The account or the drive. */
  readonly owner: string;
  /** The skill's own file that it means. */
  readonly own?: string | undefined;
}

function machinePathOf(context: RuleContext, use: PathUse): MachinePath | undefined {
  const { command, word, role } = use;
  const written = word.text.replace(/\\+/g, "/");
  const [, drive, onDrive] = DRIVE.exec(written) ?? [];
  const [, root = drive, kind, owner = drive, rest = onDrive] = HOME_FOLDER.exec(written) ?? [];
  if (!root || !owner || !rest || PLACEHOLDER_NAME.test(owner) || /\.\.\.|…|path\/to/.test(rest)) return undefined;
  if (isDisowned(command)) return undefined;
  const [, own] = `/${rest}`.split(`/${context.skill.folderName}/`).slice(-2);
  if (own && inventoryOf(context).has(own)) return { use, root, owner, own };
  if (COMMON_NAME.test(owner) || (kind === "home" && !PERSONAL_FOLDER.test(rest))) return undefined;
  if (isMadeUp(rest) || /(?:^|\/)(?:my-?\w+|project)(?:\/|$)/i.test(rest) || isShownAsExample(command, word))
    return undefined;
  // A line of output, or of a list, starts with a path too.
  if (command.place === "block" && command.words.length === 1 && role === "run" && !/\.sh$/.test(rest))
    return undefined;
  if (role !== "named") return { use, root, owner };
  const { before, after } = sentenceAround(command.document.text, command.passage);
  return SAYS_WHERE.test(before) && !SPEAKS_OF_FORM.test(`${before} ${after}`) ? { use, root, owner } : undefined;
}
