import { homedir } from "node:os";
import { readSettings } from "../../plugins/components.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { rangeInField } from "../manifest/fields.ts";
import { atValue, withManifest } from "../plugin/findings.ts";
import { findScriptFault, startedScripts } from "../plugin/started-scripts.ts";
import type { PlacedRule, PluginRule } from "../rule.ts";

const ROOT_VARIABLES = ["CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "extensionPath"];

const hooks = { Stop: [{ hooks: [{ type: "command", command: `sh "\${CLAUDE_PLUGIN_ROOT}/scripts/tidy.sh"` }] }] };
const PLUGIN = { ...withManifest(), "hooks/hooks.json": `${JSON.stringify({ hooks })}\n` };

export const hookScript: PluginRule & PlacedRule = {
  id: "hook-script",
  severity: "error",
  onlyFor: "claude-code",
  summary: { en: "The script of a hook or an MCP server can start", zh: "钩子或 MCP 服务器的脚本必须能够启动" },
  explanation: {
    en: "It must exist inside the plugin, be executable if no interpreter is named, and have LF line endings if a shell reads it. `claude plugin validate` passes a hook whose script is missing. A missing file that a build would make, as in `dist/`, is an info.",
    zh: "脚本必须存在于插件内；未写明解释器时必须有执行权限；由 shell 读取时必须使用 LF 换行。`claude plugin validate` 不会发现钩子的脚本缺失。缺少的如果是构建产物（例如 `dist/` 中的文件），则只是提示。",
  },
  examples: { bad: PLUGIN, good: { ...PLUGIN, "scripts/tidy.sh": "echo Tidy.\n" } },
  *checkFolder({ root, plugins }) {
    const variables = new Map(ROOT_VARIABLES.map((name) => [name, root]));
    for (const plugin of plugins.filter(({ format }) => format !== "cursor")) {
      for (const kind of ["hooks", "mcpServers"] as const) {
        // Other hosts, and a .mcp.json that also serves its own project, have other rules for a relative path.
        const runsElsewhere = kind === "hooks" && plugin.format === "claude";
        const places = { variables, bases: runsElsewhere ? [root] : [], runsElsewhere };
        for (const { file, at, data } of readSettings(plugin, kind)) {
          for (const script of startedScripts(data)) {
            const fault = findScriptFault(script, places);
            if (fault) yield { ...fault, ...atValue(file, [...at, ...script.at]) };
          }
        }
      }
    }
  },
  *checkPlaced({ manifest, folder, plugins, project }) {
    const field = "hooks" in manifest.data && fieldOf(manifest, "hooks");
    if (!field) return;
    const root = plugins[0]?.root;
    const variables = new Map([
      ["CLAUDE_PLUGIN_ROOT", root],
      ["CLAUDE_SKILL_DIR", folder],
      // For the skills in a user's home, the project is whichever they open.
      ["CLAUDE_PROJECT_DIR", project === homedir() ? undefined : project],
    ]);
    const bases = [folder, root, project].filter((base) => base !== undefined);
    for (const script of startedScripts(field.value)) {
      const fault = findScriptFault(script, { variables, bases });
      if (fault) yield { ...fault, range: rangeInField(manifest, field, script.word.replace(/^[^/]*\//, "")) };
    }
  },
};
