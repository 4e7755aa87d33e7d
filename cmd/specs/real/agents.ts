// The real agents, for tests that `npm run test:real` runs. All of such a test is inside the jail: a `Scratch` finds
// the pinned agents on its PATH, and a server that the test starts on loopback is all that they can reach.
import { join } from "node:path";
import type { Result, RunOptions, Scratch } from "../harness.ts";
import { startScriptedModel, type Turn } from "./model.ts";

if (!process.env.SKILLZ_TEST_JAIL) throw new Error("Real agents run only in the jail: use npm run test:real.");

export const AGENTS = ["claude-code", "codex", "gemini", "copilot", "opencode", "pi", "openclaw"] as const;
export type Agent = (typeof AGENTS)[number];

export interface AskOptions extends Omit<RunOptions, "input"> {
  readonly prompt?: string;
  /** What the model answers, in order. */
  readonly turns?: readonly Turn[];
  /** Further arguments for the agent. */
  readonly args?: readonly string[];
}

interface Setting {
  readonly url: string;
  readonly prompt: string;
  readonly cwd: string;
  readonly home: string;
  readonly env: RunOptions["env"];
}

interface Launch {
  readonly command: readonly [string, ...string[]];
  readonly env?: Record<string, string>;
  /** JSON files by absolute path. Their top-level keys are laid over those of a file that is there. */
  readonly files?: Record<string, object>;
}

const provider = (url: string) => ({
  baseUrl: `${url}/v1`,
  api: "openai-completions",
  apiKey: "none",
  models: [{ id: "m", name: "m", contextWindow: 200_000 }],
});

const codexSettings = (url: string) => [
  'model_provider="scripted"',
  `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
  "analytics.enabled=false",
  "features.daemon_auto_start=false",
  "features.apps=false",
  "features.omit_skill_descriptions=false",
];

const LAUNCHES: Record<Agent, (setting: Setting) => Launch> = {
  "claude-code": ({ url, prompt }) => ({
    command: ["claude", "-p", prompt, "--no-session-persistence", "--allowedTools", "Skill"],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  }),
  codex: ({ url, prompt, cwd }) => {
    const settings = [...codexSettings(url), `projects={${JSON.stringify(cwd)}={trust_level="trusted"}}`];
    return { command: ["codex", "exec", "--skip-git-repo-check", ...settings.flatMap((set) => ["-c", set]), prompt] };
  },
  gemini: ({ url, prompt, home, env }) => ({
    command: ["gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      [join(env?.GEMINI_CLI_HOME ?? home, ".gemini/settings.json")]: {
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      },
    },
  }),
  copilot: ({ url, prompt }) => ({
    command: ["copilot", "--no-auto-update", "-p", prompt],
    env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "m" },
  }),
  opencode: ({ url, prompt }) => ({
    command: ["opencode", "run", "--title", "test", prompt],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "scripted/m",
        provider: {
          scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${url}/v1` }, models: { m: {} } },
        },
      }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_PURE: "1",
      npm_config_registry: url,
    },
  }),
  pi: ({ url, prompt, home, env }) => ({
    command: ["pi", "--approve", "--no-session", "--model", "scripted/m", "-p", prompt],
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    files: {
      [join(env?.PI_CODING_AGENT_DIR ?? join(home, ".pi/agent"), "models.json")]: {
        providers: { scripted: provider(url) },
      },
    },
  }),
  openclaw: ({ url, prompt, cwd, home, env }) => ({
    command: [
      "openclaw",
      "agent",
      "--local",
      "--agent",
      "main",
      "--session-id",
      crypto.randomUUID(),
      "--message",
      prompt,
    ],
    env: { OPENCLAW_NO_AUTO_UPDATE: "1" },
    files: {
      [join(env?.OPENCLAW_STATE_DIR ?? join(home, ".openclaw"), "openclaw.json")]: {
        update: { checkOnStart: false },
        plugins: { enabled: false },
        agents: { defaults: { workspace: cwd, skipBootstrap: true, model: { primary: "scripted/m" } } },
        models: { providers: { scripted: provider(url) } },
      },
    },
  }),
};

/** Sets an agent up as its user would, so that it reaches the scripted model with no flag. Gives its variables. */
export function logIn(
  agent: Agent,
  scratch: { home: string; dir: string; write(files: Record<string, string>): unknown },
  url: string,
): Record<string, string> {
  const { home, dir: cwd } = scratch;
  const { env, files = {} } = LAUNCHES[agent]({ url, prompt: "", cwd, home, env: {} });
  for (const [path, json] of Object.entries(files)) scratch.write({ [path]: JSON.stringify(json) });
  const own = SETTINGS[agent]?.(url);
  for (const [path, text] of Object.entries(own ?? {})) scratch.write({ [join(home, path)]: text });
  return { DO_NOT_TRACK: "1", GEMINI_MODEL: "gemini-2.5-pro", ...env, GEMINI_CLI_TRUST_WORKSPACE: "" };
}

/** In files below the home folder, what LAUNCHES says in flags. */
const SETTINGS: Partial<Record<Agent, (url: string) => Record<string, string>>> = {
  codex: (url) => ({ ".codex/config.toml": [...codexSettings(url), "features.plugins=false"].join("\n") }),
  pi: () => ({ ".pi/agent/settings.json": JSON.stringify({ defaultProvider: "scripted", defaultModel: "m" }) }),
};

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export interface Conversation extends Pick<Result, "code" | "output"> {
  /** All the text of each request that the model got. */
  readonly requests: readonly string[];
}

/** Puts one prompt to a real agent, whose model follows a script. */
export async function askAgent(agent: Agent, scratch: Scratch, options: AskOptions = {}): Promise<Conversation> {
  const { prompt = "Hello.", turns, args = [] } = options;
  using model = startScriptedModel(turns);
  const cwd = scratch.path(options.cwd ?? ".");
  const launch = LAUNCHES[agent]({ url: model.url, prompt, cwd, home: scratch.home, env: options.env });
  for (const [path, json] of Object.entries(launch.files ?? {})) {
    const present = scratch.exists(path) ? (Bun.JSON5.parse(scratch.read(path)) as object) : {};
    scratch.write({ [path]: JSON.stringify({ ...present, ...json }) });
  }
  const [program, ...own] = launch.command;
  const env = { PWD: cwd, NO_COLOR: "1", DO_NOT_TRACK: "1", ...launch.env, ...options.env };
  const { code, output } = await scratch.start([...own, ...args], { cwd, env, input: "" }, program).done;
  if (model.requests.length === 0) throw new Error(`${agent} asked its model nothing, and said:\n${output}`);
  return { code, output, requests: model.requests.map((body) => textsIn(body).join("\n")) };
}

export interface ListedSkill {
  readonly name: string;
  /** Empty where the agent lists only the name. */
  readonly description: string;
}

const XML_ENTRY = /<skill>\s*<name>(?<name>.*?)<\/name>(?:\s*<description>(?<description>.*?)<\/description>)?/gs;
const LIST_ENTRIES: Partial<Record<Agent, { readonly list: RegExp; readonly entry: RegExp }>> = {
  "claude-code": {
    list: /for use with the Skill tool:\n\n(.*?)(?:\n\n|\n<\/system-reminder>|$)/s,
    entry: /^- (?<name>.+?)(?: \([^)]*\))?(?:: (?<description>.*))?$/gm,
  },
  codex: {
    list: /### Available skills\n(.*?)(?:\n#|\n<\/|$)/s,
    entry: /^- (?<name>.+?): (?<description>.*?) ?\(file: .*\)$/gm,
  },
};

/** The skills that an agent, started in this folder, offers its model. Its built-in ones are among them. */
export async function skillsListedBy(agent: Agent, scratch: Scratch, options?: AskOptions): Promise<ListedSkill[]> {
  const [request = ""] = (await askAgent(agent, scratch, options)).requests;
  const layout = LIST_ENTRIES[agent];
  const entries = layout ? (layout.list.exec(request)?.[1] ?? "").matchAll(layout.entry) : request.matchAll(XML_ENTRY);
  return Array.from(entries, ({ groups }) => ({ name: groups?.name ?? "", description: groups?.description ?? "" }));
}
