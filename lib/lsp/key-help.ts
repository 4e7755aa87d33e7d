// What each frontmatter key is for, and which hosts honour it.
import { joinMessages, type Locale, type Message, translate } from "../core/locale.ts";
import { HOST_IDS, HOSTS } from "../hosts/table.ts";
import type { KeyType } from "../hosts/traits.ts";

const PURPOSES: Readonly<Record<string, Message>> = {
  name: {
    en: "The skill's name, the same as its folder's: lower-case letters, digits and hyphens, at most 64.",
    zh: "技能名，须与文件夹同名：由小写字母、数字和连字符组成，最多 64 个字符。",
  },
  description: {
    en: "What the skill does and when to use it, in at most 1,024 characters. The agent chooses the skill by this alone.",
    zh: "技能的作用和使用时机，最多 1024 个字符。智能体仅凭它来选择技能。",
  },
  license: { en: "The licence's name, or the file that holds it.", zh: "许可证名称，或许可证所在的文件。" },
  compatibility: {
    en: "What the skill needs, such as programs or the network, in at most 500 characters.",
    zh: "技能所需的条件，例如程序或网络，最多 500 个字符。",
  },
  metadata: { en: "A map for keys of your own, such as a version.", zh: "用于存放自定义键（如版本号）的映射。" },
  "allowed-tools": {
    en: "Tools that may run without asking while the skill is active, such as `Bash(git status *)`.",
    zh: "技能生效期间无需询问即可使用的工具，例如 `Bash(git status *)`。",
  },
  "disallowed-tools": { en: "Tools that are taken away while the skill is active.", zh: "技能生效期间禁用的工具。" },
  "disable-model-invocation": {
    en: "`true` hides the skill from the model, so that only a person can start it.",
    zh: "设为 `true` 后模型看不到该技能，只能由用户启动。",
  },
  "user-invocable": {
    en: "`false` hides the skill from the slash commands, so that only the model can start it.",
    zh: "设为 `false` 后该技能不出现在斜杠命令中，只能由模型启动。",
  },
  "argument-hint": {
    en: "Shown beside the slash command, such as `<file>`.",
    zh: "显示在斜杠命令旁的提示，例如 `<file>`。",
  },
  arguments: {
    en: "Names for the arguments, which the body uses as `$name`.",
    zh: "各参数的名称，正文中以 `$name` 引用。",
  },
  when_to_use: {
    en: "Added to the description in the model's list of skills.",
    zh: "在模型的技能列表中附加到 description 之后。",
  },
  model: { en: "The model to use while the skill is active.", zh: "技能生效期间使用的模型。" },
  effort: { en: "How hard the model thinks while the skill is active.", zh: "技能生效期间模型的思考强度。" },
  context: { en: "`fork` runs the skill in a subagent.", zh: "设为 `fork` 时在子智能体中运行该技能。" },
  agent: { en: "The subagent to use with `context: fork`.", zh: "与 `context: fork` 搭配使用的子智能体。" },
  background: {
    en: "Whether the subagent of `context: fork` runs in the background.",
    zh: "`context: fork` 的子智能体是否在后台运行。",
  },
  paths: {
    en: "The skill is offered only once a file that matches is in use.",
    zh: "只有用到匹配的文件后才提供该技能。",
  },
  shell: { en: "The shell for commands that the body has the host run.", zh: "宿主执行正文中的命令时所用的 shell。" },
  hooks: {
    en: "Commands that run on the agent's events, once the skill is loaded.",
    zh: "技能加载后，在智能体的各事件发生时运行的命令。",
  },
  homepage: { en: "The address of the skill's website.", zh: "技能网站的地址。" },
  "command-dispatch": {
    en: "`tool` sends the slash command straight to a tool.",
    zh: "设为 `tool` 时，斜杠命令直接交给工具处理。",
  },
  "command-tool": { en: "The tool for `command-dispatch`.", zh: "`command-dispatch` 使用的工具。" },
  "command-arg-mode": {
    en: "`raw` hands that tool the arguments as they were typed.",
    zh: "设为 `raw` 时，参数按原样交给该工具。",
  },
  icon: { en: "The skill's icon in the host's lists.", zh: "技能在宿主列表中的图标。" },
  color: { en: "The skill's colour in the host's lists.", zh: "技能在宿主列表中的颜色。" },
};

const FOR_PEOPLE: Message = {
  en: "Part of the specification, and allowed everywhere.",
  zh: "属于规范，所有宿主都允许。",
};
const EVERY_HOST: Message = { en: "Honoured by every host.", zh: "所有宿主都支持。" };
const SPEC_HOSTS: Readonly<Record<string, Message>> = {
  name: EVERY_HOST,
  description: EVERY_HOST,
  "allowed-tools": { en: "Part of the specification. Claude Code honours it.", zh: "属于规范。Claude Code 支持该键。" },
};

const typesOf = (key: string): { title: string; type: KeyType }[] =>
  HOST_IDS.flatMap((id) => {
    const { title, extraKeys } = HOSTS[id];
    return Object.hasOwn(extraKeys, key) ? [{ title, type: extraKeys[key] as KeyType }] : [];
  });

export function hostsOfKey(key: string): Message {
  const titles = typesOf(key).map(({ title }) => title);
  if (titles.length === 0) return SPEC_HOSTS[key] ?? FOR_PEOPLE;
  const { en, zh } = joinMessages(titles);
  return { en: `Honoured by ${en}.`, zh: `支持该键的宿主：${zh}。` };
}

/** Markdown. Undefined for a key that no host knows. */
export function keyHelp(key: string, locale: Locale): string | undefined {
  const purpose = Object.hasOwn(PURPOSES, key) ? PURPOSES[key] : undefined;
  return purpose && `${translate(purpose, locale)}\n\n${translate(hostsOfKey(key), locale)}`;
}

export function valuesOfKey(key: string): string[] {
  const values = typesOf(key).flatMap(({ type }) =>
    type === "boolean" ? ["true", "false"] : typeof type === "object" ? type.oneOf : [],
  );
  return [...new Set(values)];
}
