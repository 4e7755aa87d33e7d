import { join } from "node:path";
import { ancestorsOf } from "../../core/disk.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { listMarkdownFiles } from "../../plugins/components.ts";
import { fieldOf, type Manifest } from "../../skill/manifest.ts";
import { withManifest, withSkill } from "../plugin/findings.ts";
import { readAgentNames, readNamesOf } from "../plugin/names.ts";
import type { PlacedRule } from "../rule.ts";

const BUILT_IN = ["general-purpose", "Explore", "Plan", "claude", "claude-code-guide", "statusline-setup"];

const namesOwnAgent = ({ data: { context, agent } }: Manifest): boolean =>
  context === "fork" && typeof agent === "string" && agent !== "" && !BUILT_IN.includes(agent);

const PLUGIN = { ...withManifest(), ...withSkill("demo", "context: fork\nagent: kitchen:taster\n") };

export const frontmatterAgent: PlacedRule = {
  id: "frontmatter-agent",
  severity: "warn",
  onlyFor: "claude-code",
  summary: { en: "`agent` names an agent that exists", zh: "`agent` 必须指向存在的智能体" },
  explanation: {
    en: "It is one of Claude Code's own, one of the skill's plugin, or one in the project's `.claude/agents`. For a skill that lies in neither a plugin nor a project, this is an info: its users may have the agent.",
    zh: "它应是 Claude Code 内置的智能体、技能所在插件的智能体，或项目 `.claude/agents` 中的智能体。既不在插件也不在项目中的技能只会得到提示：它的用户可能有这个智能体。",
  },
  examples: {
    bad: PLUGIN,
    good: { ...PLUGIN, "agents/taster.md": "---\nname: taster\ndescription: Tastes a dish.\n---\n" },
  },
  readsNamesFor: ({ manifest, plugins }) => plugins.length > 0 && namesOwnAgent(manifest),
  *checkPlaced({ manifest, folder, plugins, project }) {
    const { agent } = manifest.data;
    if (typeof agent !== "string" || !namesOwnAgent(manifest)) return;
    const [prefix, ...rest] = agent.split(":");
    if (rest.length > 0 && !plugins.some(({ name }) => name === prefix)) return;
    const name = rest.at(-1) ?? agent;
    const nearby = [...ancestorsOf(folder)].flatMap((above) => listMarkdownFiles(join(above, ".claude", "agents")));
    const known = [...plugins.flatMap((plugin) => [...readAgentNames(plugin)]), ...readNamesOf(nearby)];
    if (known.includes(name)) return;
    const meant = closest(name, [...known, ...BUILT_IN]);
    yield {
      range: fieldOf(manifest, "agent")?.valueRange,
      severity: plugins.length > 0 || project !== undefined || meant ? "warn" : "info",
      message: {
        en: `Neither Claude Code nor the skill's plugin or project has an agent "${agent}".`,
        zh: `Claude Code 以及技能所在的插件或项目中都没有智能体“${agent}”。`,
      },
      hint: meant ? didYouMean(meant) : { en: "Add the agent, or remove the key.", zh: "请添加该智能体，或删除该键。" },
    };
  },
};
