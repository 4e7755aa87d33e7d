// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the hosts' own syntax.
import { joinMessages, type Message } from "../../core/locale.ts";
import { DEFAULT_HOSTS, HOSTS, type HostId } from "../../hosts/table.ts";
import { expandsVariable } from "../../hosts/variables.ts";
import { PLUGIN_FORMATS } from "../../plugins/formats.ts";
import { type CommandPath, commandPathsOf, PATH_CUES } from "../commands/command-paths.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { withBody } from "../content/example.ts";
import { pathsOf } from "../content/paths.ts";
import type { RuleContext } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

const VARIABLE = /^(?:\$\{?\w+\}?|\{baseDir\})\/$/;
const KNOWN_VARIABLE = /CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\b|^\{baseDir/;
const FILES = { "scripts/scale.py": "print(28)\n" };

export const commandVariable: Rule = {
  id: "command-variable",
  scope: "content",
  severity: "warn",
  summary: { en: "The hosts fill in a command's variables", zh: "命令中的变量会被宿主替换" },
  explanation: {
    en: "Only Claude Code replaces `${CLAUDE_SKILL_DIR}` and, in a plugin, `${CLAUDE_PLUGIN_ROOT}`: with the braces, and in SKILL.md alone. Elsewhere the shell makes the variable empty. It is a warning where Claude Code leaves it too, or where you chose the other host, in `hosts` or by giving the plugin a manifest for it. A plugin or project for Claude Code alone is not held to the default hosts. The rest is an info.",
    zh: "只有 Claude Code 会替换 `${CLAUDE_SKILL_DIR}` 和（插件中的）`${CLAUDE_PLUGIN_ROOT}`，而且必须带花括号、只限于 SKILL.md。在其他地方，shell 会把该变量当作空值。如果 Claude Code 也不会替换，或你通过 `hosts` 或插件清单选择了其他宿主，则给出警告。只面向 Claude Code 的插件或项目不按默认宿主检查。其余情况只给出提示。",
  },
  examples: {
    bad: withBody('Run `python3 "${CLAUDE_SKILL_DIR}/scripts/scale.py"`.', FILES),
    good: withBody("Run `python3 scripts/scale.py`.", FILES),
    hosts: ["codex"],
  },
  cues: PATH_CUES,
  *check(context) {
    // A path to nothing is an example, or has a finding of its own.
    const uses = commandPathsOf(context).filter(
      ({ prefix, command, target }) =>
        VARIABLE.test(prefix) && command.place !== "script" && target.state !== "missing",
    );
    for (const group of groupedBy(uses, ({ prefix }) => prefix)) {
      const inEntry = group.filter(({ command }) => command.document.file === context.manifest.file);
      const first = inEntry.find(({ role }) => role !== "named") ?? inEntry[0] ?? group[0];
      const variable = first.prefix.slice(0, -1);
      if (isExplained(context, variable)) continue;
      const problem = inEntry.length > 0 ? problemInEntry(context, variable) : undefined;
      const inReferences = group.filter((use) => !inEntry.includes(use) && use.role !== "named");
      if (problem) yield findingAt(first, problem, group.length);
      else if (inReferences[0] && variable.includes("CLAUDE_")) {
        const message = {
          en: `No host replaces ${variable} outside SKILL.md.`,
          zh: `没有宿主会替换 SKILL.md 之外的 ${variable}。`,
        };
        yield findingAt(inReferences[0], { message, severity: "info" }, inReferences.length);
      }
    }
  },
};

function findingAt({ command, word, role, target }: CommandPath, problem: Finding, count: number): Finding {
  return {
    hint: {
      en: `Write it from the skill's folder, which works in every host: ${target.path}`,
      zh: `请从技能文件夹写起，这样在所有宿主中都有效：${target.path}`,
    },
    ...problem,
    // No shell sees a path that is only named, and a model can tell what it means.
    severity: role === "named" ? "info" : problem.severity,
    file: command.document.file,
    range: word.range,
    message: withCount(problem.message, count),
  };
}

/** The body sets the variable, gives it a fallback, or says what it stands for. */
function isExplained({ manifest }: RuleContext, variable: string): boolean {
  const name = variable.replace(/\W/g, "");
  return new RegExp(String.raw`\b${name}\b(?!\}?"?[/\\])`).test(manifest.body.replace(/\bcd "?\$\{?\w+/g, ""));
}

function problemInEntry(context: RuleContext, variable: string): Finding | undefined {
  const inPlugin = pathsOf(context).travel.kind === "plugin";
  if (!KNOWN_VARIABLE.test(variable)) {
    return {
      // Models mostly take $SKILL_DIR for a placeholder. A name that starts with CLAUDE_ is a mistake for the real one.
      severity: variable.includes("CLAUDE_") || !hasDefaultHosts(context) ? "warn" : "info",
      message: { en: `No host sets or replaces ${variable}.`, zh: `没有宿主会设置或替换 ${variable}。` },
    };
  }
  if (variable.includes("PLUGIN") && !inPlugin) {
    const message: Message = {
      en: `${variable} has a value only in a plugin, and this skill travels without one.`,
      zh: `${variable} 只在插件中才有值，而这个技能并不随插件分发。`,
    };
    return { message };
  }
  if (/^\$\w/.test(variable)) {
    const braced = `\${${variable.slice(1)}}`;
    return {
      message: {
        en: `No host replaces ${variable}: Claude Code knows only ${braced}.`,
        zh: `没有宿主会替换 ${variable}：Claude Code 只认 ${braced}。`,
      },
    };
  }
  const { hosts, areChosen } = intendedHosts(context);
  const leaving = hosts.filter((host) => !expandsVariable(host, variable, { inPlugin }));
  if (leaving.length === 0) return undefined;
  const names = joinMessages(leaving.map((host) => HOSTS[host].title));
  return {
    // A shell cannot empty {baseDir}, and models fill it in themselves.
    severity: areChosen && variable.startsWith("$") ? "warn" : "info",
    concerns: leaving,
    message: { en: `${variable} is left as it is written in ${names.en}.`, zh: `${names.zh} 不会替换 ${variable}。` },
  };
}

const hasDefaultHosts = ({ hosts }: RuleContext): boolean => hosts.join() === DEFAULT_HOSTS.join();

/** The default hosts are a guess. A plugin's manifests, or a project's folder, say more. */
function intendedHosts(context: RuleContext): { hosts: readonly HostId[]; areChosen: boolean } {
  const { hosts, skill } = context;
  if (!hasDefaultHosts(context)) return { hosts, areChosen: true };
  const { kind, root, route } = pathsOf(context).travel;
  if (kind === "project" && route.includes(".claude")) return { hosts: ["claude-code"], areChosen: true };
  if (kind !== "plugin") return { hosts, areChosen: false };
  const others = Object.values(PLUGIN_FORMATS)
    .filter((format) => format !== PLUGIN_FORMATS.claude && skill.outside.kindAt(`${root}/${format.manifest}`))
    // The first host of a format is the one that it is made for.
    .map((format): string | undefined => format.hosts[0]);
  return { hosts: hosts.filter((host) => host === "claude-code" || others.includes(host)), areChosen: true };
}
