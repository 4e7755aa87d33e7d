import { budgetedCatalog, type CatalogOptions } from "../../catalog/render.ts";
import { toSkillzError } from "../../core/errors.ts";
import { scannedShelf } from "../../shelf/roots.ts";
import { readFingerprint } from "../../source/roots.ts";
import { type SkillTools, skillTools } from "../../tools/toolset.ts";
import { type AgentSkillsOptions, resolveConfig, type SkillConfig } from "./config.ts";
import { type SkillDiagnostic, warn } from "./findings.ts";
import type { SkillInfo } from "./merge.ts";
import { createRegistry, type SearchSkillsOptions, type SkillContent, type SkillMatch } from "./registry.ts";
import { type Discovery, discover, discoverAsync, rootsOptions } from "./scan.ts";

export interface WatchOptions {
  /** The time between two looks at the roots. 1000 by default. */
  intervalMs?: number | undefined;
}

export interface AgentSkills {
  readonly config: SkillConfig;
  /** The list of skills for the system prompt, within 8,000 characters unless `budget` says otherwise. */
  catalog(options?: CatalogOptions): string;
  /** Tools with which a model finds and reads the skills of `catalog`. They follow each refresh. */
  tools(): SkillTools;
  /** In name order. */
  listSkills(): SkillInfo[];
  /** The body as it was discovered, and the resources as they are now. */
  loadSkill(name: string): SkillContent | undefined;
  /** The absolute path of a file that exists inside the skill. */
  resourcePath(name: string, rel: string): string;
  /** Best first. The query may be a user's whole request. Like `listSkills`, it hides no skill. */
  searchSkills(query: string, options?: SearchSkillsOptions): SkillMatch[];
  /** What the last scan skipped or read leniently. */
  diagnostics(): SkillDiagnostic[];
  /** Scans the roots again. Where that throws, the skills stay as they were. */
  refresh(): void;
  refreshAsync(): Promise<void>;
  /** Refreshes after each change to a SKILL.md, then calls `onChange`. Keeps the process alive until it is closed. */
  watch(onChange?: (skills: SkillInfo[]) => void, options?: WatchOptions): { close(): void };
}

export function createAgentSkills(options: AgentSkillsOptions): AgentSkills {
  const config = resolveConfig(options);
  return refreshable(config, discover(config));
}

/** The same, but the scan gives other work a turn every few milliseconds. */
export async function createAgentSkillsAsync(options: AgentSkillsOptions): Promise<AgentSkills> {
  const config = resolveConfig(options);
  return refreshable(config, await discoverAsync(config));
}

function refreshable(config: SkillConfig, first: Discovery): AgentSkills {
  let current = { registry: createRegistry(first, config), scan: first, turn: 0 };
  let turns = 0;

  function adopt(turn: number, scan: Discovery): void {
    // A slow scan must not undo one that started after it.
    if (turn > current.turn) current = { registry: createRegistry(scan, config), scan, turn };
  }

  const refresh = (): void => adopt(++turns, discover(config));
  // The files are those of `loadSkill`.
  const shelf = scannedShelf(() => current.scan, {
    files: "resources",
    followLinks: config.followSymlinks,
    confined: true,
  });
  return {
    config,
    catalog: (options) => budgetedCatalog(current.registry.list(), options),
    tools: () => skillTools(shelf, { readOnly: true }),
    listSkills: () => current.registry.list(),
    loadSkill: (name) => current.registry.get(name),
    resourcePath: (name, rel) => current.registry.resource(name, rel),
    searchSkills: (query, options) => current.registry.search(query, options),
    diagnostics: () => current.registry.diagnostics(),
    refresh,
    refreshAsync: async () => adopt(++turns, await discoverAsync(config)),
    // It polls. A watcher would hold a descriptor for each skill, and miss linked skills and roots that are made later.
    watch(onChange, { intervalMs = 1000 } = {}) {
      let seen = current.scan.fingerprint;
      const timer = setInterval(() => {
        const now = readFingerprint(rootsOptions(config));
        if (now === seen) return;
        seen = now;
        try {
          if (now !== current.scan.fingerprint) refresh();
        } catch (error) {
          return warn(toSkillzError(error).message);
        }
        onChange?.(current.registry.list());
      }, intervalMs);
      return { close: () => clearInterval(timer) };
    },
  };
}
