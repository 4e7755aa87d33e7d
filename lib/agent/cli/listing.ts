// Nothing is scored for a skill that the agent does not have.
import { joinSentences } from "../../core/locale.ts";
import { hostVerdicts } from "../../hosts/load.ts";
import { ModelError } from "../../model/model.ts";
import { skillOf } from "../../skill/skill.ts";
import type { SkillFiles } from "../agent.ts";
import { notUnderstood } from "./failures.ts";
import { placedSkills, withRepository } from "./repository.ts";
import { type Cli, listSkills } from "./session.ts";

/** Holds one skill against the agent's own list of what it has. */
export class Listing {
  /** Its author keeps it from the model, so only a prompt that names it can load it. */
  readonly isHidden: boolean;
  /** All that the agent can know of the skill before it loads it. */
  readonly shown: unknown;
  readonly #cli: Cli;
  readonly #skill: SkillFiles;
  readonly #others: readonly SkillFiles[];
  readonly #isExpected: boolean;
  readonly #missing: ModelError;
  #names: readonly string[] | undefined;
  #asked: Promise<void> | undefined;

  constructor(cli: Cli, skill: SkillFiles, others: readonly SkillFiles[] = []) {
    const { title, driver } = cli;
    [this.#cli, this.#skill, this.#others] = [cli, skill, others];
    const parsed = skillOf(skill.files, { folderName: skill.name });
    const verdict = hostVerdicts([driver.host], parsed).get(driver.host);
    const isModelOnly = /^(?:false|no|off|0)$/i.test(String(parsed.manifest?.data["user-invocable"]));
    this.shown = [skill.name, verdict, parsed.manifest?.data];
    this.isHidden = verdict?.loads === true && !!verdict.hidden;
    this.#isExpected = !this.isHidden && !(driver.listsOnlyUserInvocable && isModelOnly);
    const why = verdict?.loads === false ? verdict.reason : undefined;
    const wording = joinSentences(
      why
        ? { en: `${title} does not list ${skill.name}: ${why.en}.`, zh: `${title} 没有列出 ${skill.name}：${why.zh}。` }
        : { en: `${title} does not list ${skill.name}.`, zh: `${title} 没有列出 ${skill.name}。` },
      why ? undefined : { en: "Its settings may turn the skill off.", zh: "该技能可能在其设置中被关闭了。" },
    );
    this.#missing = new ModelError("not_listed", wording);
  }

  /** Whether the list is known, and lacks the skill. `names` is the list, where a conversation has shown it. */
  lacksSkill(names = this.#names): boolean {
    this.#names = names;
    return this.#isExpected && names !== undefined && !names.includes(this.#skill.name);
  }

  /**
   * Runs a conversation, and throws in place of its result unless the agent lists the skill. An agent that needs a
   * command for its list is asked once, beside the first conversations, so that they need not wait.
   */
  async confirmDuring<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    if (this.lacksSkill()) throw this.#missing;
    this.#asked ??= this.#ask(signal);
    const [result, asked] = await Promise.allSettled([job(), this.#asked]);
    if (result.status === "rejected") throw result.reason;
    if (asked.status === "rejected") throw asked.reason;
    if (this.lacksSkill()) throw this.#missing;
    const { program, listing } = this.#cli.driver;
    if (this.#isExpected && !this.#names) {
      throw notUnderstood(this.#cli, listing ? [program, ...listing.args].join(" ") : "skills");
    }
    return result.value;
  }

  async #ask(signal: AbortSignal): Promise<void> {
    const { driver } = this.#cli;
    if (!driver.listing || !this.#isExpected) return;
    const files = placedSkills(driver.skillsDirectory, [this.#skill, ...this.#others]);
    this.#names = await withRepository(files, (repository) => listSkills(this.#cli, repository, signal));
  }
}
