import { homedir } from "node:os";
import { resolve } from "node:path";
import { escapeTerminal } from "../../core/escape.ts";
import { expandHome } from "../../core/paths.ts";
import { memoryShelf } from "../../shelf/memory.ts";
import type { BatchShelf } from "../../shelf/shelf.ts";
import { locatedMessage, type RootProblem } from "../../source/root-problems.ts";
import { assertLength, type Configuration } from "./configuration.ts";
import type { Library } from "./library.ts";
import { advertisedSkills, allSkills, renderListing } from "./listing.ts";
import { findToRead } from "./names.ts";
import * as operations from "./operations.ts";
import { Skill } from "./skill.ts";
import { folderStorage, memoryStorage, storeStorage } from "./storage.ts";

/** As much of llm-chat's ChatService as the registry uses. */
export interface PromptHost {
  chat(): { system(): { prompt(title: string): { setContent(text: string): unknown } } };
}

export interface RegistryOptions {
  /** What `openStore` of agent-skillz/store gives. It takes the place of the configuration's folder. */
  readonly store?: { readonly shelf: BatchShelf } | undefined;
}

/** How the tools reach a registry's skills, without that being part of its interface. */
export const LIBRARY: unique symbol = Symbol("library");

export class Registry {
  readonly #config: Configuration;
  readonly #store: BatchShelf | undefined;
  readonly #memory = memoryShelf();
  #library: Library | undefined;
  #host: PromptHost | undefined;

  constructor(config: Configuration, { store }: RegistryOptions = {}) {
    this.#config = config;
    this.#store = store?.shelf;
  }

  get [LIBRARY](): Library {
    this.#library ??= this.#open();
    return this.#library;
  }

  /** Reads the skills and, given a service, keeps its "skills" prompt up to date. It may be called again. */
  async initialize(service?: PromptHost | null): Promise<void> {
    const findings: RootProblem[] = [];
    this.#library = this.#open((found) => findings.push(...found));
    // The first look at a folder is what finds the skills that cannot be loaded.
    this.#library.currentShelf();
    this.#host = service ?? this.#host;
    for (const finding of findings.splice(0)) {
      if (finding.severity === "error") this.#config.handleWarning(escapeTerminal(locatedMessage(finding).en));
    }
    this.#library.changed();
  }

  /** By name. */
  list(): Skill[] {
    return allSkills(this[LIBRARY].currentShelf()).map((skill) => Skill.from(this[LIBRARY], skill));
  }

  get(name: string): Skill | undefined {
    const skill = findToRead(this[LIBRARY].currentShelf(), name);
    return skill && Skill.from(this[LIBRARY], skill);
  }

  /** With no body, it is a structured skill. */
  async createSkill(name: string, description: string, body = ""): Promise<Skill> {
    return this.#skill(operations.createSkill(this[LIBRARY], name, description, operations.newEntry("", "", body)));
  }

  async updateSkill(name: string, updates: operations.SkillUpdates): Promise<Skill> {
    return this.#skill(operations.updateSkill(this[LIBRARY], name, updates));
  }

  async deleteSkill(name: string): Promise<void> {
    operations.deleteSkill(this[LIBRARY], name);
  }

  /** The text of the "skills" prompt. */
  async listing(): Promise<string> {
    return renderListing(this[LIBRARY].currentShelf());
  }

  /** The frontmatter of each skill of the listing, between its fences. */
  frontmatterListing(): string {
    return advertisedSkills(this[LIBRARY].currentShelf())
      .map((skill) => `---\n${Skill.from(this[LIBRARY], skill).frontmatter()}\n---`)
      .join("\n");
  }

  get maxHintResourceNames(): number {
    return this.#config.maxHintResourceNames;
  }

  validateResourceLengths(name: string, content: string): void {
    assertLength(this.#config, "resourceName", name);
    assertLength(this.#config, "resourceContent", content);
  }

  #skill(name: string): Skill {
    return Skill.from(this[LIBRARY], operations.openByName(this[LIBRARY], name, "write"));
  }

  #open(report?: (findings: readonly RootProblem[]) => void): Library {
    const config = this.#config;
    const root = config.skillDir && resolve(expandHome(config.skillDir, homedir()));
    const storage = this.#store
      ? storeStorage(this.#store)
      : root
        ? folderStorage(root, config, report)
        : memoryStorage(this.#memory);
    const changed = (): void => {
      this.#host?.chat().system().prompt("skills").setContent(renderListing(storage.currentShelf()));
    };
    return { ...storage, config, changed };
  }
}
