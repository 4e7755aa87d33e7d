import { homedir } from "node:os";
import { resolve } from "node:path";
import { escapeTerminal } from "../../core/escape.ts";
import { expandHome } from "../../core/paths.ts";
import { folderShelf } from "../../shelf/folder.ts";
import { memoryShelf } from "../../shelf/memory.ts";
import type { Shelf } from "../../shelf/shelf.ts";
import { type Finding, located } from "../clarvis/findings.ts";
import { assertLength, type Configuration } from "./configuration.ts";
import { allSkills, listingOf } from "./listing.ts";
import { findToRead } from "./names.ts";
import * as operations from "./operations.ts";
import { Skill } from "./skill.ts";

/** As much of llm-chat's ChatService as the registry uses. */
export interface PromptHost {
  chat(): { system(): { prompt(title: string): { setContent(text: string): unknown } } };
}

export interface RegistryOptions {
  /** What `openStore` of agent-skillz/store gives. It takes the place of the configuration's folder. */
  readonly store?: { readonly shelf: Shelf } | undefined;
}

/** How the tools reach a registry's skills, without that being part of its interface. */
export const LIBRARY: unique symbol = Symbol("library");

export class Registry {
  readonly #config: Configuration;
  readonly #store: Shelf | undefined;
  readonly #memory = memoryShelf();
  #library: operations.Library | undefined;
  #host: PromptHost | undefined;

  constructor(config: Configuration, { store }: RegistryOptions = {}) {
    this.#config = config;
    this.#store = store?.shelf;
  }

  get [LIBRARY](): operations.Library {
    this.#library ??= this.#open();
    return this.#library;
  }

  /** Reads the skills and, given a service, keeps its "skills" prompt up to date. It may be called again. */
  async initialize(service?: PromptHost | null): Promise<void> {
    const findings: Finding[] = [];
    this.#library = this.#open((found) => findings.push(...found));
    this.#library.shelf.refresh?.();
    this.#host = service ?? this.#host;
    for (const finding of findings.splice(0)) {
      if (finding.severity === "error") this.#config.handleWarning(escapeTerminal(located(finding).en));
    }
    this.#library.changed();
  }

  /** By name. */
  list(): Skill[] {
    return allSkills(this[LIBRARY].shelf).map((skill) => Skill.from(this[LIBRARY], skill));
  }

  get(name: string): Skill | undefined {
    const { shelf } = this[LIBRARY];
    shelf.refresh?.();
    const skill = findToRead(shelf, name);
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
    return listingOf(this[LIBRARY].shelf);
  }

  /** Each skill's frontmatter between its fences. */
  frontmatterListing(): string {
    return this.list()
      .map((skill) => `---\n${skill.frontmatter()}\n---`)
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
    return Skill.from(this[LIBRARY], operations.openSkill(this[LIBRARY], name, "write"));
  }

  #open(report?: (findings: readonly Finding[]) => void): operations.Library {
    const config = this.#config;
    const root = this.#store || !config.skillDir ? "" : resolve(expandHome(config.skillDir, homedir()));
    const shelf = this.#store ?? (root ? folderShelf(root, report) : this.#memory);
    const changed = (): void => {
      this.#host?.chat().system().prompt("skills").setContent(listingOf(shelf));
    };
    return { shelf, root, config, changed };
  }
}
