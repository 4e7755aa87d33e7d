import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { toSkillzError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { writeAtomic } from "../../place/file.ts";

export const RESUME_HINT: Message = {
  en: "Finished runs are cached: run it again to resume.",
  zh: "已完成的运行已缓存，再次运行即可继续。",
};

const ANSWERS = {
  trigger: v.object({ loaded: v.array(v.string()), unknown: v.optional(v.array(v.string())) }),
  optimize: v.object({ description: v.string() }),
};

type Answer<Kind extends keyof typeof ANSWERS> = v.InferOutput<(typeof ANSWERS)[Kind]>;

/** An agent's answers, by a digest of what was asked: the skills that a run loaded, or a proposed description. */
export class AnswerCache<Kind extends keyof typeof ANSWERS> {
  readonly #folder: string;
  readonly #kind: Kind;
  /** Why an entry could not be written. The results stand, but the next command has to ask the model again. */
  problem: Message | undefined;

  constructor(cacheFolder: string, kind: Kind) {
    this.#kind = kind;
    this.#folder = join(cacheFolder, kind);
  }

  get(digest: string): Answer<Kind> | undefined {
    try {
      const { version, ...answer } = JSON.parse(readFileSync(this.#pathOf(digest), "utf8"));
      return version === 1 ? v.parse(ANSWERS[this.#kind], answer) : undefined;
    } catch {
      // Absent or damaged: either way, the model is asked again.
      return undefined;
    }
  }

  set(digest: string, answer: Answer<Kind>): void {
    try {
      writeAtomic(this.#pathOf(digest), JSON.stringify({ version: 1, ...answer }));
    } catch (error) {
      const { en, zh } = toSkillzError(error).wording;
      this.problem ??= { en: `Results could not be cached: ${en}`, zh: `无法缓存结果：${zh}` };
    }
  }

  #pathOf(digest: string): string {
    return join(this.#folder, digest.slice(0, 2), `${digest.slice(2)}.json`);
  }
}
