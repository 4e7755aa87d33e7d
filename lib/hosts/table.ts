import { UsageError } from "../core/errors.ts";
import { closest } from "../core/suggest.ts";
import { FOLDER_HOSTS } from "./folder-hosts.ts";
import type { LengthLimit, NameRule } from "./loader-traits.ts";
import type { Activation, HostTraits, ScanTraits } from "./traits.ts";

export const HOST_IDS = [
  "claude-code",
  "claude-ai",
  "codex",
  "gemini",
  "copilot",
  "opencode",
  "pi",
  "openclaw",
  "cursor",
  "vscode",
] as const;
export type HostId = (typeof HOST_IDS)[number];

export const DEFAULT_HOSTS: readonly HostId[] = [
  "claude-code",
  "codex",
  "gemini",
  "copilot",
  "opencode",
  "pi",
  "openclaw",
];

/** Read by nearly every host, in the project and in the home folder. */
export const SHARED_DIRECTORY = ".agents/skills";

/** The frontmatter keys of the Agent Skills specification. */
export const SPEC_KEYS: readonly string[] = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "allowed-tools",
];

const UNBOUNDED = Number.POSITIVE_INFINITY;
const ONE_LEVEL: ScanTraits = {
  depth: 1,
  dotDirectories: false,
  linkedFolders: true,
  linkedEntries: true,
  nestedSkills: false,
};
const READ_THE_FILE: Activation = { tool: "read", parameter: "path", takes: "location" };
const INVOCATION_KEYS = { "disable-model-invocation": "boolean", "user-invocable": "boolean" } as const;

const NAME_LENGTH: LengthLimit = { max: 64, unit: "code-points" };
const DESCRIPTION_LENGTH: LengthLimit = { max: 1024, unit: "code-points" };
const SPEC_NAME: NameRule = {
  absent: "drop",
  length: NAME_LENGTH,
  pattern: {
    test: /^[a-z0-9-]+$/,
    wording: { en: "lower-case letters, digits and hyphens", zh: "小写字母、数字和连字符" },
  },
  equalsFolder: true,
};

/** For the steps on which a host's docs are silent. */
const PLAIN_YAML = { decoding: "lenient", fences: "whole-line", dialect: "yaml-1.2", types: [] } as const;

/** All that differs between hosts. It is data alone, so that a command which only names a host loads no parser. */
export const HOSTS: Readonly<Record<HostId, HostTraits>> = {
  "claude-code": {
    title: "Claude Code",
    version: "2.1.328",
    basis: "measured",
    projectDirectories: [".claude/skills"],
    userDirectories: [".claude/skills"],
    movedBy: { CLAUDE_CONFIG_DIR: ".claude" },
    winningScope: "user",
    scan: { ...ONE_LEVEL, dotDirectories: true },
    loader: {
      reservedFolder: /^(?:synced[. ]*$|anthropic-skills(?::|$))/i,
      refusesMisleadingFolders: true,
      maxBytes: 1_000_000,
      decoding: "blind",
      fences: "next-dashes",
      dialect: "bun",
      fallback: "quote-indicators",
      frontmatterOptional: true,
      types: [],
      name: { absent: "folder", alwaysFolder: true, reserved: /^anthropic-skills(?::|$)/i },
      description: { absent: "first-line", skipsBlank: true, takesScalars: true, removes: "invisible" },
      waitsForPaths: true,
      takesWordsForTrue: true,
    },
    extraKeys: {
      ...INVOCATION_KEYS,
      "argument-hint": "string",
      when_to_use: "string",
      model: "string",
      agent: "string",
      context: { oneOf: ["fork"] },
      paths: "strings",
      arguments: "strings",
      "disallowed-tools": "strings",
      effort: { oneOf: ["low", "medium", "high", "xhigh", "max"] },
      shell: { oneOf: ["bash", "powershell"] },
      background: "boolean",
      hooks: "map",
    },
    honoursDisableModelInvocation: true,
    catalog: {
      format: "list",
      escapes: true,
      namesOnly: false,
      location: "none",
      descriptionChars: 1536,
      ellipsis: "…",
      // 1% of the default model's million tokens, at three characters each. A model of 200,000 gets 8,000.
      budget: { chars: 30_000, overflow: "names-for-least-used" },
      activation: { tool: "Skill", parameter: "skill", takes: "name" },
    },
  },
  "claude-ai": {
    title: "Claude.ai",
    version: "2026-08",
    basis: "documented",
    projectDirectories: [],
    userDirectories: [],
    winningScope: "unknown",
    scan: { ...ONE_LEVEL, dotDirectories: true, linkedFolders: false, linkedEntries: false },
    loader: {
      ...PLAIN_YAML,
      onlyKeys: SPEC_KEYS,
      upload: { files: 200, megabytes: 30 },
      name: { ...SPEC_NAME, reservedWords: ["anthropic", "claude"] },
      description: { absent: "drop", refusesBlank: true, length: DESCRIPTION_LENGTH, refusesTags: true },
      blanks: "trim",
    },
    extraKeys: {},
    honoursDisableModelInvocation: false,
  },
  codex: {
    title: "Codex",
    version: "0.177.3",
    basis: "measured",
    projectDirectories: [".agents/skills", ".codex/skills"],
    userDirectories: [".agents/skills", ".codex/skills"],
    movedBy: { CODEX_HOME: ".codex" },
    winningScope: "both",
    scan: {
      ...ONE_LEVEL,
      depth: 6,
      linkedEntries: false,
      refusesEntryLinks: true,
      builtInFolder: ".system",
      nestedSkills: true,
    },
    loader: {
      decoding: "strict",
      fences: "trimmed-line",
      dialect: "serde-fields",
      fallback: "quote-prose",
      types: [
        [["name"], "text-or-empty"],
        [["metadata"], "map-or-empty"],
        [["metadata", "short-description"], "text-or-empty"],
      ],
      name: { absent: "folder", length: NAME_LENGTH },
      description: { absent: "drop", refusesBlank: true },
      blanks: "collapse",
      policyFile: "agents/openai.yaml",
    },
    extraKeys: {},
    honoursDisableModelInvocation: false,
    catalog: {
      format: "list",
      escapes: false,
      namesOnly: true,
      location: "path",
      descriptionChars: 1024,
      budget: { chars: 8000, overflow: "shorten-evenly" },
      // Codex reads the file with a shell command, which comes to the same.
      activation: READ_THE_FILE,
    },
  },
  gemini: {
    title: "Gemini CLI",
    version: "0.72.0",
    basis: "measured",
    projectDirectories: [".agents/skills", ".gemini/skills"],
    userDirectories: [".agents/skills", ".gemini/skills"],
    movedBy: { GEMINI_CLI_HOME: "" },
    needsTrust: true,
    winningScope: "project",
    scan: ONE_LEVEL,
    loader: {
      decoding: "by-mark",
      fences: "whole-line-ascii",
      dialect: "js-yaml-4",
      fallback: "scan-lines",
      types: [],
      name: { absent: "drop", hyphenates: /[:\\/<>*?"|]/g },
      description: { absent: "drop" },
    },
    extraKeys: {},
    honoursDisableModelInvocation: false,
    catalog: {
      format: "xml",
      escapes: false,
      namesOnly: false,
      location: "path",
      activation: { tool: "activate_skill", parameter: "name", takes: "name" },
    },
  },
  copilot: {
    title: "Copilot CLI",
    version: "1.0.102",
    basis: "measured",
    projectDirectories: [".github/skills", ".agents/skills", ".claude/skills"],
    userDirectories: [".copilot/skills", ".agents/skills"],
    movedBy: { COPILOT_HOME: ".copilot" },
    readsOnlyMoved: true,
    winningScope: "project",
    scan: { ...ONE_LEVEL, depth: UNBOUNDED, pluginDepth: 1 },
    loader: {
      maxBytes: 1_048_576,
      decoding: "lenient",
      fences: "whole-line",
      dialect: "serde-value",
      types: [
        [["name"], "text"],
        [["description"], "text"],
        [["allowed-tools"], "text-or-texts"],
        [["argument-hint"], "text-or-empty"],
        [["user-invocable"], "boolean"],
        [["disable-model-invocation"], "boolean"],
      ],
      name: {
        absent: "folder",
        blank: "drop",
        length: NAME_LENGTH,
        pattern: {
          test: /^[A-Za-z0-9][\w.: -]*$/,
          wording: {
            en: "ASCII letters and digits and, after the first, spaces and - _ . :",
            zh: " ASCII 字母和数字，首字符之后还可以有空格和 - _ . :",
          },
        },
        hyphenates: / /g,
      },
      description: { absent: "first-lines", length: { max: 1024, unit: "utf-16" } },
    },
    extraKeys: { ...INVOCATION_KEYS, "argument-hint": "string" },
    honoursDisableModelInvocation: true,
    catalog: {
      format: "xml",
      escapes: true,
      namesOnly: false,
      location: "scope",
      budget: { chars: 15_000, overflow: "names-for-later" },
      activation: { tool: "skill", parameter: "skill", takes: "name" },
    },
  },
  opencode: {
    title: "OpenCode",
    version: "1.19.5",
    basis: "measured",
    projectDirectories: [".opencode/skills", ".agents/skills", ".claude/skills"],
    userDirectories: [".config/opencode/skills", ".agents/skills", ".claude/skills"],
    movedBy: { XDG_CONFIG_HOME: ".config" },
    winningScope: "project",
    scan: { ...ONE_LEVEL, depth: UNBOUNDED, dotDirectories: true, nestedSkills: true },
    loader: {
      decoding: "lenient",
      fences: "with-language",
      dialect: "js-yaml-3",
      fallback: "block-colon-values",
      types: [[["description"], "text"]],
      name: { absent: "drop", blank: "keep" },
      description: { absent: "hide" },
    },
    extraKeys: {},
    honoursDisableModelInvocation: false,
    catalog: {
      format: "xml",
      escapes: false,
      namesOnly: false,
      location: "path",
      activation: { tool: "skill", parameter: "name", takes: "name" },
    },
  },
  pi: {
    title: "pi",
    version: "1.10.0",
    basis: "measured",
    projectDirectories: [".pi/skills", ".agents/skills"],
    userDirectories: [".pi/agent/skills", ".agents/skills"],
    movedBy: { PI_CODING_AGENT_DIR: ".pi/agent" },
    needsTrust: true,
    winningScope: "project",
    scan: { ...ONE_LEVEL, depth: UNBOUNDED, ignoreFiles: [".gitignore", ".ignore", ".fdignore"] },
    loader: {
      otherEntries: /\.md$/,
      decoding: "lenient",
      fences: "line-prefix",
      dialect: "yaml-1.2",
      types: [],
      name: { absent: "folder" },
      description: { absent: "drop", refusesBlank: true },
    },
    extraKeys: { "disable-model-invocation": "boolean" },
    honoursDisableModelInvocation: true,
    catalog: { format: "xml", escapes: true, namesOnly: false, location: "path", activation: READ_THE_FILE },
  },
  openclaw: {
    title: "OpenClaw",
    version: "2026.9.6",
    basis: "measured",
    projectDirectories: ["skills", ".agents/skills"],
    userDirectories: [".agents/skills", ".openclaw/skills"],
    movedBy: { OPENCLAW_STATE_DIR: ".openclaw" },
    readsOnlyMoved: true,
    winningScope: "project",
    scan: { ...ONE_LEVEL, depth: 6, linkedFolders: false, linkedEntries: false, mostSkills: 200 },
    loader: {
      maxBytes: 256_000,
      decoding: "lenient",
      fences: "whole-line-any-end",
      dialect: "yaml-1.2",
      fallback: "quote-failing-line",
      coerces: true,
      gateKeys: ["openclaw", "clawdbot"],
      types: [],
      name: { absent: "folder" },
      description: { absent: "drop", refusesBlank: true },
      blanks: "trim",
      takesWordsForTrue: true,
    },
    extraKeys: {
      ...INVOCATION_KEYS,
      homepage: "string",
      "command-tool": "string",
      "command-dispatch": { oneOf: ["tool"] },
      "command-arg-mode": { oneOf: ["raw"] },
    },
    honoursDisableModelInvocation: true,
    catalog: {
      format: "xml",
      escapes: true,
      namesOnly: false,
      location: "path-from-home",
      budget: { chars: 18_000, skills: 150, overflow: "shorten-to-limit", shortenedChars: 220 },
      activation: READ_THE_FILE,
    },
  },
  cursor: {
    title: "Cursor",
    version: "2026-07",
    basis: "documented",
    projectDirectories: [".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
    userDirectories: [".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
    winningScope: "unknown",
    scan: { ...ONE_LEVEL, depth: UNBOUNDED, dotDirectories: true },
    loader: {
      ...PLAIN_YAML,
      name: { absent: "folder" },
      description: { absent: "drop", refusesBlank: true },
    },
    extraKeys: { "disable-model-invocation": "boolean", paths: "strings", icon: "string", color: "string" },
    honoursDisableModelInvocation: true,
  },
  vscode: {
    title: "VS Code",
    version: "2026-07",
    basis: "documented",
    projectDirectories: [".agents/skills", ".github/skills", ".claude/skills"],
    userDirectories: [".agents/skills", ".copilot/skills", ".claude/skills"],
    winningScope: "project",
    scan: { ...ONE_LEVEL, dotDirectories: true },
    loader: {
      decoding: "lenient",
      fences: "whole-line-or-end",
      dialect: "vscode",
      // Its parser never fails: it keeps what it has read, and takes a second colon on a line for text.
      fallback: "keep-entries",
      frontmatterOptional: true,
      types: [],
      name: { absent: "folder", alwaysFolder: true },
      description: { absent: "hide", skipsBlank: true, removes: "tags", cutAt: 1024 },
    },
    extraKeys: { ...INVOCATION_KEYS, "argument-hint": "string", context: { oneOf: ["fork"] } },
    honoursDisableModelInvocation: true,
    catalog: {
      format: "xml",
      escapes: false,
      namesOnly: false,
      location: "path",
      budget: { chars: 15_000, overflow: "names-for-later" },
      activation: { tool: "skill", parameter: "skill", takes: "name" },
    },
  },
};

function unknownHost(typed: string, ids: readonly string[]): UsageError {
  const titled = HOST_IDS.find((known) => closest(typed, [HOSTS[known].title]));
  const guess = closest(typed, ids) ?? titled ?? ids.find((known) => known.startsWith(typed.toLowerCase()));
  const all = ids.join(", ");
  const hint = guess
    ? { en: `Did you mean "${guess}"? The hosts are ${all}.`, zh: `是否想写“${guess}”？可用的宿主：${all}。` }
    : { en: `The hosts are ${all}.`, zh: `可用的宿主：${all}。` };
  return new UsageError("unknown_host", { en: `Unknown host "${typed}".`, zh: `未知的宿主“${typed}”。` }, { hint });
}

function onlyFoldersKnown(id: string): UsageError {
  return new UsageError(
    "unknown_host",
    {
      en: `skillz knows only the folders of ${id}, not how it loads a skill.`,
      zh: `skillz 只知道 ${id} 的文件夹，不知道它如何加载技能。`,
    },
    { hint: { en: "Name it to install, uninstall and list only.", zh: "该宿主只能用于 install、uninstall 和 list。" } },
  );
}

/** Reads ids as people type them: any letter case, repeated or joined by commas. Keeps their order, each once. */
export function parseIdsAmong<Id extends string>(typed: readonly string[], ids: readonly Id[]): Id[] {
  const words = typed.flatMap((text) => text.split(/[,，]/)).map((word) => word.trim());
  const parsed = words.filter(Boolean).map((word) => {
    const lower = word.toLowerCase();
    const id = ids.find((known) => known === lower);
    if (id) return id;
    throw Object.hasOwn(FOLDER_HOSTS, lower) ? onlyFoldersKnown(lower) : unknownHost(word, ids);
  });
  return [...new Set(parsed)];
}

export const parseHostIds = (typed: readonly string[]): HostId[] => parseIdsAmong(typed, HOST_IDS);
