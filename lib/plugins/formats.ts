// Where each kind of plugin keeps its files. Paths start from the root of the plugin or marketplace.

export const AGENT_PLUGINS_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/**
 * `hosts` are the ids of those that install a plugin with this manifest alone. `skillDepth` is how many folders below
 * a folder of skills the format's own host looks.
 */
export const PLUGIN_FORMATS = {
  claude: { manifest: ".claude-plugin/plugin.json", hosts: ["claude-code", "codex", "copilot"], skillDepth: 1 },
  codex: { manifest: ".codex-plugin/plugin.json", hosts: ["codex", "copilot"], skillDepth: 6 },
  "agent-plugins": { manifest: "plugin.json", hosts: ["codex", "copilot", "openclaw"], skillDepth: 1 },
  gemini: { manifest: "gemini-extension.json", hosts: ["gemini"], skillDepth: 1 },
  cursor: { manifest: ".cursor-plugin/plugin.json", hosts: ["cursor"], skillDepth: 1 },
} as const;

export type PluginFormat = keyof typeof PLUGIN_FORMATS;
export const PLUGIN_FORMAT_IDS = Object.keys(PLUGIN_FORMATS) as PluginFormat[];

export const MARKETPLACE_FILES = {
  claude: ".claude-plugin/marketplace.json",
  codex: ".agents/plugins/marketplace.json",
} as const;

export type MarketplaceFormat = keyof typeof MARKETPLACE_FILES;
export const MARKETPLACE_FORMAT_IDS = Object.keys(MARKETPLACE_FILES) as MarketplaceFormat[];

/** What a plugin holds without its manifest saying so. */
export const DEFAULT_COMPONENTS = {
  skills: "skills",
  commands: "commands",
  agents: "agents",
  hooks: "hooks/hooks.json",
  mcpServers: ".mcp.json",
} as const;

export type ComponentKind = keyof typeof DEFAULT_COMPONENTS;
