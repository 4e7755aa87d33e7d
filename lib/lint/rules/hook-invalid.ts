import { isRecord } from "../../core/json.ts";
import { readSettings } from "../../plugins/components.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { atValue, withManifest } from "../plugin/findings.ts";
import { hookFaults, isHookEvent } from "../plugin/hooks.ts";
import type { PlacedRule, PluginRule } from "../rule.ts";

const HOOK = { type: "command", command: "date" };
const withHooks = (stop: object) => ({
  ...withManifest(),
  "hooks/hooks.json": `${JSON.stringify({ hooks: { Stop: [stop] } })}\n`,
});

export const hookInvalid: PluginRule & PlacedRule = {
  id: "hook-invalid",
  severity: "error",
  onlyFor: "claude-code",
  summary: { en: "Hooks have the shape that Claude Code reads", zh: "钩子必须符合 Claude Code 要求的结构" },
  explanation: {
    en: "In `hooks.json` the events lie under the key `hooks`. There and in a skill's frontmatter, each event has a list of matchers, each with its own list `hooks`, whose items have a `type`. A hook of another shape, or of a misspelt event, never runs.",
    zh: "在 `hooks.json` 中，事件位于 `hooks` 键之下。无论在那里还是在技能的 frontmatter 中，每个事件都对应一个匹配器列表，每个匹配器有自己的 `hooks` 列表，其中每一项都要有 `type`。结构不对或事件名拼错的钩子永远不会运行。",
  },
  examples: { bad: withHooks(HOOK), good: withHooks({ hooks: [HOOK] }) },
  *checkFolder({ plugins }) {
    const claudes = plugins.filter(({ format }) => format === "claude");
    for (const { file, at, data } of claudes.flatMap((plugin) => readSettings(plugin, "hooks"))) {
      const isWrapped = isRecord(data.hooks);
      // In a manifest, the events stand with no key above them.
      if (isWrapped || at.length > 0) {
        for (const { at: inner, ...fault } of hookFaults(isRecord(data.hooks) ? data.hooks : data)) {
          yield { ...atValue(file, [...at, ...(isWrapped ? ["hooks"] : []), ...inner]), ...fault };
        }
      } else if ("hooks" in data || Object.keys(data).some(isHookEvent)) {
        yield {
          ...atValue(file, ["hooks"]),
          message: {
            en: 'Claude Code needs an object of events under the key "hooks".',
            zh: "Claude Code 要求“hooks”键下是一个以事件为键的对象。",
          },
          hint: { en: 'Write {"hooks": {"Stop": […]}}.', zh: '请写成 {"hooks": {"Stop": […]}}。' },
        };
      }
    }
  },
  *checkPlaced({ manifest }) {
    const { hooks } = manifest.data;
    if (!isRecord(hooks)) return;
    const range = fieldOf(manifest, "hooks")?.keyRange;
    for (const { message, hint } of hookFaults(hooks)) yield { range, severity: "warn", message, hint };
  },
};
