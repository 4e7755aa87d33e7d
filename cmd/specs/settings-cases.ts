// Hosts' settings and installed plugins, with what the host then offers its model. `npm test` holds skillz to these
// cases, and `npm run test:real` holds the real agents to them.
import { Scratch } from "./harness.ts";

export interface SettingsCase {
  readonly host: string;
  readonly title: string;
  /** A path that starts with ~ is in the home folder. In a file, $HOME and $PROJECT stand for those folders. */
  readonly files: Record<string, string | object>;
  /** As `entryText` writes them. */
  readonly offered: readonly string[];
}

/** The name, and the description where that is another text. */
export const entryText = ({ name, description }): string => (name === description ? name : `${name}=${description}`);

export function scratchFor({ files }: Pick<SettingsCase, "files">): Scratch {
  const scratch = new Scratch();
  for (const [path, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    const filled = text.replaceAll("$HOME", scratch.home).replaceAll("$PROJECT", scratch.dir);
    scratch.write({ [path.replace(/^~/, scratch.home)]: filled });
  }
  return scratch;
}

/** Each is written `folder`, `folder=description` or `folder=description=name`. Both default to the folder's name. */
function skills(root: string, ...written: string[]): Record<string, string> {
  const entries = written.map((text) => {
    const [folder, description = folder, name = folder] = text.split("=");
    return [`${root}/${folder}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\nPair them.\n`];
  });
  return Object.fromEntries(entries);
}

const plugin = (root: string, name: string, ...written: string[]) => ({
  [`${root}/.claude-plugin/plugin.json`]: { name },
  ...skills(`${root}/skills`, ...written),
});
const extension = (root: string, name: string, ...written: string[]) => ({
  [`${root}/gemini-extension.json`]: { name, version: "1.0.0" },
  ...skills(`${root}/skills`, ...written),
});
const marketplace = (root: string, ...plugins: (string | object)[]) => ({
  [`${root}/.claude-plugin/marketplace.json`]: {
    name: "m",
    owner: { name: "Test" },
    plugins: plugins.map((name) => (typeof name === "string" ? { name, source: `./${name}` } : name)),
  },
});
const cachedByClaude = (name: string, more = {}) => [
  { scope: "user", installPath: `$HOME/.claude/plugins/cache/m/${name}/1`, version: "1", ...more },
];
const knownToClaude = (source: object, installLocation: string) => ({
  "~/.claude/plugins/known_marketplaces.json": { m: { source, installLocation, lastUpdated: "2026-01-01T00:00:00Z" } },
});
const cachedByCopilot = (name: string, enabled = true) => ({
  name,
  marketplace: "m",
  installed_at: "2026-01-01T00:00:00Z",
  enabled,
  cache_path: `$HOME/.copilot/installed-plugins/m/${name}`,
});

export const SETTINGS_CASES: readonly SettingsCase[] = [
  {
    host: "claude-code",
    title: "skillOverrides, where the nearest file wins",
    files: {
      ...skills(".claude/skills", "t-on", "t-off", "t-manual", "t-bare=t-described", "t-back", "t-local"),
      ...skills(".claude/skills", "t-folder=t-by-alias=t-alias", "t-denied"),
      "~/.claude/settings.json": {
        skillOverrides: { "t-off": "off", "t-manual": "user-invocable-only", "t-back": "off", "t-alias": "off" },
      },
      ".claude/settings.json": { skillOverrides: { "t-bare": "name-only", "t-back": "on", "t-local": "on" } },
      ".claude/settings.local.json": {
        skillOverrides: { "t-local": "off" },
        permissions: { deny: ["Skill(t-denied)"] },
      },
    },
    offered: ["t-back", "t-bare=", "t-denied", "t-folder=t-by-alias", "t-on"],
  },
  {
    host: "claude-code",
    title: "plugins from Git",
    files: {
      ...skills(".claude/skills", "t-twin=t-project"),
      ...plugin(
        "~/.claude/plugins/cache/m/a/1",
        "a",
        "t-twin=t-plugin",
        "t-folder=t-renamed=t-other",
        "t-kept",
        "t-full",
      ),
      ...plugin("~/.claude/plugins/cache/m/a/0", "a", "t-old"),
      ...plugin("~/.claude/plugins/cache/m/off/1", "off", "t-off"),
      ...plugin("~/.claude/plugins/cache/m/unset/1", "unset", "t-unset"),
      ...plugin("~/.claude/plugins/cache/m/here/1", "here", "t-here"),
      ...plugin("~/.claude/plugins/cache/m/there/1", "there", "t-there"),
      ...skills("~/.claude/plugins/cache/m/picks/1/skills", "t-picked", "t-passed"),
      ...marketplace("~/.claude/plugins/marketplaces/m", "a", "off", "unset", "here", "there", {
        name: "picks",
        source: "./",
        strict: false,
        skills: ["./skills/t-picked"],
      }),
      ...knownToClaude({ source: "git", url: "http://127.0.0.1:1/m.git" }, "$HOME/.claude/plugins/marketplaces/m"),
      "~/.claude/plugins/installed_plugins.json": {
        version: 2,
        plugins: {
          ...Object.fromEntries(["a", "off", "unset", "picks"].map((name) => [`${name}@m`, cachedByClaude(name)])),
          "here@m": cachedByClaude("here", { scope: "project", projectPath: "$PROJECT" }),
          "there@m": cachedByClaude("there", { scope: "project", projectPath: "$HOME/other" }),
        },
      },
      "~/.claude/settings.json": {
        enabledPlugins: { "a@m": true, "off@m": true, "picks@m": true },
        skillOverrides: { "t-kept": "off", "a:t-full": "off" },
      },
      ".claude/settings.json": { enabledPlugins: { "off@m": false, "here@m": true } },
    },
    offered: [
      "a:t-folder=t-renamed",
      "a:t-full=t-full",
      "a:t-kept=t-kept",
      "a:t-twin=t-plugin",
      "here:t-here=t-here",
      "picks:t-picked=t-picked",
      "t-twin=t-project",
    ],
  },
  {
    host: "claude-code",
    title: "a plugin from a folder",
    files: {
      ...plugin("~/.claude/plugins/cache/m/a/1", "a", "t-socks=t-cached"),
      ...plugin("~/m/a", "a", "t-socks=t-live"),
      ...marketplace("~/m", "a"),
      ...knownToClaude({ source: "directory", path: "$HOME/m" }, "$HOME/m"),
      "~/.claude/plugins/installed_plugins.json": { version: 2, plugins: { "a@m": cachedByClaude("a") } },
      "~/.claude/settings.json": { enabledPlugins: { "a@m": true } },
    },
    offered: ["a:t-socks=t-live"],
  },
  {
    host: "codex",
    title: "skills.config, by path and by name",
    files: {
      ...skills(
        ".agents/skills",
        "t-on",
        "t-path",
        "t-folder",
        "t-name",
        "t-back",
        "t-project",
        "t-twin=t-twin-project",
      ),
      ...skills("~/.agents/skills", "t-twin=t-twin-user"),
      "~/.codex/config.toml": [
        'path = "$PROJECT/.agents/skills/t-path/SKILL.md"\nenabled = false',
        'path = "$PROJECT/.agents/skills/t-folder"\nenabled = false',
        'path = "~/.agents/skills/t-twin/SKILL.md"\nenabled = false',
        'name = "t-name"\nenabled = false',
        'name = "t-back"\nenabled = false',
        'path = "$PROJECT/.agents/skills/t-back/SKILL.md"\nenabled = true',
      ]
        .map((entry) => `[[skills.config]]\n${entry}\n`)
        .join(""),
      ".codex/config.toml": '[[skills.config]]\nname = "t-project"\nenabled = false\n',
    },
    offered: ["t-back", "t-folder", "t-on", "t-project", "t-twin=t-twin-project"],
  },
  {
    host: "codex",
    title: "plugins",
    files: {
      ...skills(".agents/skills", "t-twin=t-project"),
      ...plugin(
        "~/.codex/plugins/cache/m/a/1.10.0",
        "a",
        "t-twin=t-plugin",
        "t-short",
        "t-full",
        "group/t-deep=t-deep=t-deep",
      ),
      ...plugin("~/.codex/plugins/cache/m/a/1.9.0", "a", "t-old"),
      ...plugin("~/.codex/plugins/cache/m/b/local", "b", "t-local"),
      ...plugin("~/.codex/plugins/cache/m/b/2.0.0", "b", "t-numbered"),
      ...plugin("~/.codex/plugins/cache/m/off/local", "off", "t-off"),
      ...plugin("~/.codex/plugins/cache/m/unset/local", "unset", "t-unset"),
      "~/.codex/config.toml": [
        '[plugins."a@m"]\nenabled = true\n[plugins."b@m"]\n[plugins."off@m"]\nenabled = false',
        '[[skills.config]]\nname = "t-short"\nenabled = false\n[[skills.config]]\nname = "a:t-full"\nenabled = false\n',
      ].join("\n"),
    },
    offered: ["a:t-deep=t-deep", "a:t-short=t-short", "a:t-twin=t-plugin", "b:t-local=t-local", "t-twin=t-project"],
  },
  {
    host: "gemini",
    title: "skills.disabled of both files, in any letter case",
    files: {
      ...skills(".agents/skills", "t-on", "t-user", "t-project", "t-case", "t-folder=t-by-name=t-name"),
      "~/.gemini/settings.json": { skills: { disabled: ["t-user", "T-CASE", "t-name"] } },
      ".gemini/settings.json": '// Shared.\n{ "skills": { "disabled": ["t-project"] } }',
    },
    offered: ["t-on"],
  },
  {
    host: "gemini",
    title: "skills turned off",
    files: { ...skills(".agents/skills", "t-on"), ".gemini/settings.json": { skills: { enabled: false } } },
    offered: [],
  },
  {
    host: "gemini",
    title: "extensions",
    files: {
      ...skills("~/.agents/skills", "t-twin=t-user"),
      ...extension("~/.gemini/extensions/a", "a", "t-twin=t-plugin", "t-own", "t-named"),
      ...extension("~/.gemini/extensions/off", "off", "t-off"),
      ...extension("~/linked", "linked", "t-linked"),
      "~/.gemini/extensions/linked/.gemini-extension-install.json": { source: "$HOME/linked", type: "link" },
      "~/.gemini/extensions/extension-enablement.json": {
        a: { overrides: ["!/*", "$PROJECT/*"] },
        off: { overrides: ["!$PROJECT/*"] },
      },
      ".gemini/settings.json": { skills: { disabled: ["t-named"] } },
    },
    offered: ["t-linked", "t-own", "t-twin=t-user"],
  },
  {
    host: "copilot",
    title: "disabledSkills",
    files: {
      ...skills(".agents/skills", "t-on", "t-user", "t-project", "t-local", "t-case", "t-folder=t-by-name=t-name"),
      "~/.copilot/settings.json": { disabledSkills: ["t-user", "T-CASE", "t-name"] },
      ".github/copilot/settings.json": { disabledSkills: ["t-project"] },
      ".github/copilot/settings.local.json": { disabledSkills: ["t-local"] },
    },
    offered: ["t-case", "t-local", "t-on", "t-project"],
  },
  {
    host: "copilot",
    title: "plugins",
    files: {
      ...skills("~/.agents/skills", "t-twin=t-user"),
      ...plugin("~/.copilot/installed-plugins/m/a", "a", "t-twin=t-plugin", "t-own", "t-named", "t-both=t-both-a"),
      ...plugin("~/.copilot/installed-plugins/m/b", "b", "t-both=t-both-b", "group/t-deep=t-deep=t-deep"),
      ...plugin("~/.copilot/installed-plugins/m/off", "off", "t-off"),
      ...plugin("~/.copilot/installed-plugins/m/stopped", "stopped", "t-stopped"),
      ...plugin("~/live/c", "c", "t-live"),
      ...plugin("~/live/d", "d", "t-offered"),
      ...marketplace("~/live", "c", "d"),
      "~/.copilot/config.json": `// Managed.\n${JSON.stringify({
        installedPlugins: [
          cachedByCopilot("a"),
          cachedByCopilot("b"),
          cachedByCopilot("off"),
          cachedByCopilot("stopped", false),
        ],
      })}`,
      "~/.copilot/settings.json": {
        extraKnownMarketplaces: { live: { source: { source: "directory", path: "$HOME/live" } } },
        enabledPlugins: { "a@m": true, "off@m": false, "c@live": true },
        disabledSkills: ["t-named"],
      },
    },
    offered: ["t-both=t-both-a", "t-live", "t-own", "t-twin=t-user"],
  },
  {
    host: "opencode",
    title: "permission.skill, where the last pattern wins",
    files: {
      ...skills(".agents/skills", "t-on", "t-user", "t-in-a", "t-in-b", "t-ask", "t-back", "t-inner"),
      "~/.config/opencode/opencode.json": { permission: { skill: { "t-user": "deny", "t-back": "deny" } } },
      "opencode.jsonc":
        '// Shared.\n{ "permission": { "skill": { "t-in-*": "deny", "t-in-b": "allow", "t-ask": "ask", "t-back": "allow", } } }',
      ".opencode/opencode.json": { permission: { skill: { "t-inner": "deny" } } },
    },
    offered: ["t-ask", "t-back", "t-in-b", "t-on"],
  },
  {
    host: "opencode",
    title: "the skill tool denied",
    files: { ...skills(".agents/skills", "t-on"), "opencode.json": { permission: { skill: "deny" } } },
    offered: [],
  },
  {
    host: "opencode",
    title: "the skill tool turned off",
    files: { ...skills(".agents/skills", "t-on"), "opencode.json": { tools: { skill: false } } },
    offered: [],
  },
  {
    host: "pi",
    title: "patterns, each for the skills of its own scope",
    files: {
      ...skills(".agents/skills", "t-on", "t-in-a", "t-in-b", "t-exact", "t-other-scope", "t-twin=t-twin-project"),
      ...skills("~/.agents/skills", "t-user", "t-twin=t-twin-user"),
      ".pi/settings.json": { skills: ["+skills/t-in-b", "!t-in-*", "-skills/t-exact/SKILL.md", "!t-twin"] },
      "~/.pi/agent/settings.json": { skills: ["!t-user", "!t-other-scope"] },
    },
    offered: ["t-in-b", "t-on", "t-other-scope", "t-twin=t-twin-user"],
  },
  {
    host: "openclaw",
    title: "skills.entries",
    files: {
      ...skills(".agents/skills", "t-on", "t-off", "t-folder=t-by-name=t-name"),
      ".agents/skills/t-keyed/SKILL.md":
        "---\nname: t-keyed\ndescription: t-keyed\nmetadata:\n  openclaw: { skillKey: key }\n---\n",
      "~/.openclaw/openclaw.json":
        "{ skills: { entries: { 't-off': { enabled: false }, 't-name': { enabled: false }, key: { enabled: false }, } } }",
    },
    offered: ["t-on"],
  },
];
