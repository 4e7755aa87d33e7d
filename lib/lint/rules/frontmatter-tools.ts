import { shorten } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { normalizeTools } from "../../skill/allowed-tools.ts";
import { distinctFields, rangeInField, withFields } from "../manifest/fields.ts";
import type { Finding, Rule } from "../rule.ts";

/** Claude Code's tools, those of earlier versions included. Any other name may be a newer tool, or another host's. */
const TOOLS = `Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree
  ExitPlanMode ExitWorktree Glob Grep KillBash KillShell ListAgents LS LSP Monitor MultiEdit NotebookEdit NotebookRead
  PowerShell PushNotification Read ScheduleWakeup SendMessage Skill SlashCommand Task TaskCreate TaskGet TaskList
  TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoRead TodoWrite ToolSearch WebFetch WebSearch Workflow
  Write`.split(/\s+/);

export const frontmatterTools: Rule = {
  id: "frontmatter-tools",
  scope: "manifest",
  severity: "warn",
  onlyFor: "claude-code",
  summary: { en: "Each rule of `allowed-tools` can match", zh: "`allowed-tools` 的每条规则都应能够匹配" },
  explanation: {
    en: "A rule that matches nothing is no error to Claude Code: the user is simply asked for permission. A rule is a tool's name, perhaps with one pattern in parentheses, in which a command's words are parted by spaces. `disallowed-tools` is checked alike. A name that is like no known tool is left alone.",
    zh: "匹配不到任何内容的规则在 Claude Code 中不会报错，只是用户仍会被询问权限。一条规则是工具名，后面可以跟括号里的一个模式，命令的各个词之间用空格分隔。`disallowed-tools` 同样会被检查。与已知工具都不相近的名称不会被报告。",
  },
  examples: {
    bad: withFields("allowed-tools: Bash(npm:test:*) Raed"),
    good: withFields("allowed-tools: Bash(npm test:*) Read"),
  },
  *check({ manifest }) {
    for (const field of distinctFields(manifest)) {
      const { key, value } = field;
      if (key !== "allowed-tools" && key !== "disallowed-tools") continue;
      const declared = Array.isArray(value) ? value.filter((item) => typeof item === "string") : value;
      if (typeof declared !== "string" && !Array.isArray(declared)) continue;
      // An item of a list may hold several rules too.
      const rules = normalizeTools(declared).flatMap((item) => normalizeTools(item));
      const causes = new Set<string>();
      for (const [index, rule] of rules.entries()) {
        const fault = faultOf(rule, rules[index - 1]);
        if (!fault || causes.has(fault.cause)) continue;
        const { cause, ...finding } = fault;
        causes.add(cause);
        yield { ...finding, range: rangeInField(manifest, field, rule) };
      }
    }
  },
};

/** Rules with the same `cause` are one habit, and get one finding. */
function faultOf(rule: string, previous: string | undefined): (Finding & { readonly cause: string }) | undefined {
  const shown = shorten(rule, 60);
  const malformed = (cause: string, why: Message, wanted: string) => ({
    cause,
    message: { en: `${shown} matches nothing: ${why.en}.`, zh: `${shown} 匹配不到任何内容：${why.zh}。` },
    hint: { en: `Write ${shorten(wanted, 100)}`, zh: `请写成 ${shorten(wanted, 100)}` },
  });
  const [, name = "", pattern] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule) ?? [];
  if (/^\w+\([^)]*$/.test(rule)) {
    return malformed(
      "unclosed",
      { en: "its parenthesis is not closed", zh: "括号没有闭合" },
      `${rule.split(/[\s,]+[A-Z]/)[0]})`,
    );
  }
  if (name === "" && pattern !== undefined && previous === "Bash") {
    return malformed("space", { en: "a space parts it from Bash", zh: "它与 Bash 之间多了空格" }, `Bash${rule}`);
  }
  if (previous === "Bash" && /^[a-z][\w-]*:\*$/.test(rule))
    return malformed("bare", { en: "it is not in parentheses", zh: "它没有写在括号里" }, `Bash(${rule})`);
  const [, tool = "", inBrackets] = /^(\w+)[[{:](.*?)[\]}]?$/.exec(rule) ?? [];
  if (TOOLS.includes(tool) && !rule.includes("(") && inBrackets)
    return malformed(
      "brackets",
      { en: "a pattern goes in parentheses", zh: "模式应写在圆括号里" },
      `${tool}(${inBrackets})`,
    );
  const joined = rule.split(/(?<=\))(?=[A-Z]\w+(?:\(|$))|[;|+/]+(?![^(]*\))/).filter(Boolean);
  if (joined.join() !== rule && joined.every((part) => TOOLS.includes(part.replace(/\(.*/s, ""))))
    return malformed(
      "joined",
      { en: "only a space or a comma parts rules", zh: "规则之间只能用空格或逗号分隔" },
      joined.join(" "),
    );
  const [, server, serverTool] = /^mcp(?:_(?!_)|[:.])([a-zA-Z\d-]+)[_:./]+(.+)/.exec(rule) ?? [];
  if (server) {
    const why = {
      en: "an MCP tool's name has two underscores between its parts",
      zh: "MCP 工具名的各部分之间应为两个下划线",
    };
    return malformed("mcp", why, `mcp__${server}__${serverTool}`);
  }
  if (name === "Bash" && pattern !== undefined) {
    const [, , unquoted] = /^(["'])([^"']* [^"']*)\1$/.exec(pattern) ?? [];
    if (unquoted)
      return malformed(
        "quotes",
        { en: "its quotes count as part of the command", zh: "引号会被当作命令的一部分" },
        `Bash(${unquoted})`,
      );
    if (/^[\w.-]+:[\w-]/.test(pattern)) {
      const why = { en: "a colon stands where the command has a space", zh: "命令中应为空格的位置写成了冒号" };
      return malformed("colon", why, `Bash(${pattern.replace(":", " ")})`);
    }
    if (/:\*(?: *[,|]| .*:\*$)/.test(pattern)) {
      const each = pattern.split(/(?<=:\*)[ ,|]+/).map((part) => `Bash(${part})`);
      return malformed("several", { en: "a rule takes one pattern", zh: "一条规则只能有一个模式" }, each.join(" "));
    }
    if (/:\* +\S/.test(pattern)) {
      const why = { en: ":* works only at the end", zh: ":* 只能写在末尾" };
      return malformed("middle", why, `Bash(${pattern.replace(":*", " *")})`);
    }
  }
  const site = name === "WebFetch" ? /^(?:https?:\/\/|(?=[\w-]+\.\w))([^/]+)/.exec(pattern ?? "")?.[1] : undefined;
  if (site)
    return malformed("site", { en: "WebFetch takes a domain", zh: "WebFetch 只接受域名" }, `WebFetch(domain:${site})`);
  const meant = /^[\w-]{3,}$/.test(name) && !TOOLS.includes(name) ? closest(name, TOOLS) : undefined;
  if (meant === undefined || meant.length < 4) return undefined;
  // Other hosts spell their tools in lower case, but only Claude Code's take a pattern that ends in :*.
  const isLowerCase = /^[a-z]/.test(name);
  return {
    cause: isLowerCase ? "case" : name,
    severity: isLowerCase && !pattern?.endsWith(":*") ? "info" : "warn",
    message: { en: `Claude Code has no tool "${name}".`, zh: `Claude Code 没有工具“${name}”。` },
    hint: didYouMean(meant),
  };
}
