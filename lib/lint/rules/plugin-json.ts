import { readSettings } from "../../plugins/components.ts";
import type { JsonFile } from "../../plugins/json-file.ts";
import { withManifest } from "../plugin/findings.ts";
import type { FileFinding, PluginRule } from "../rule.ts";

export const pluginJson: PluginRule = {
  id: "plugin-json",
  severity: "error",
  summary: { en: "The manifests of plugins and marketplaces are valid JSON", zh: "插件和市场的清单必须是有效的 JSON" },
  explanation: {
    en: "Hosts read these files, `hooks.json` and `.mcp.json` as strict JSON, with no comments and no comma after the last item. Claude Code passes over a byte order mark in a manifest, but not in `hooks.json`; Codex and Gemini CLI refuse a manifest that has one.",
    zh: "宿主按严格的 JSON 读取这些文件以及 `hooks.json` 和 `.mcp.json`：不允许注释，最后一项后也不能有逗号。Claude Code 会忽略清单中的字节顺序标记，但 `hooks.json` 中的不行；Codex 和 Gemini CLI 会拒绝带有该标记的清单。",
  },
  examples: { bad: { ".claude-plugin/plugin.json": '{"name":"kitchen",}\n' }, good: withManifest() },
  *checkFolder({ plugins, marketplaces }) {
    for (const { file, format } of marketplaces) yield* jsonFindings(file, format === "claude" ? "warn" : "error");
    for (const plugin of plugins.filter(({ format }) => format !== "cursor")) {
      if (plugin.manifest) yield* jsonFindings(plugin.manifest, plugin.format === "claude" ? "warn" : "error");
      for (const kind of ["hooks", "mcpServers"] as const) {
        const files = readSettings(plugin, kind).filter(({ at }) => at.length === 0);
        for (const { file } of files) yield* jsonFindings(file, kind === "hooks" ? "error" : "warn");
      }
    }
  },
};

function* jsonFindings(source: JsonFile, bomSeverity: FileFinding["severity"]): Generator<FileFinding> {
  const { fault, hasBom } = source;
  if (fault) {
    const hint = { en: "Write one JSON object, in UTF-8.", zh: "请以 UTF-8 写成一个 JSON 对象。" };
    yield { source, range: fault.range, message: fault.reason, hint: fault.unread ? undefined : hint };
  } else if (hasBom) {
    yield {
      source,
      range: [0, 0],
      severity: bomSeverity,
      message: {
        en: "The file starts with a byte order mark, which not every host takes for JSON.",
        zh: "文件以字节顺序标记开头，并非所有宿主都能把它当作 JSON 读取。",
      },
      hint: { en: "Save it as UTF-8 without one.", zh: "请保存为不带该标记的 UTF-8。" },
    };
  }
}
