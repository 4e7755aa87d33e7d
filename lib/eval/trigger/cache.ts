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

const entrySchema = v.object({ version: v.literal(1), loaded: v.array(v.string()) });

/** An agent's answers, by a digest of what was asked: the skills that a run loaded, or a proposed description. */
export class AnswerCache {
  readonly #folder: string;
  /** Why an entry could not be written. The results stand, but the next command has to ask the model again. */
  problem: Message | undefined;

  constructor(cacheFolder: string, kind: "trigger" | "optimize") {
    this.#folder = join(cacheFolder, kind);
  }

  get(digest: string): string[] | undefined {
    try {
      return v.parse(entrySchema, JSON.parse(readFileSync(this.#pathOf(digest), "utf8"))).loaded;
    } catch {
      // Absent or damaged: either way, the model is asked again.
      return undefined;
    }
  }

  set(digest: string, loaded: readonly string[]): void {
    try {
      writeAtomic(this.#pathOf(digest), JSON.stringify({ version: 1, loaded }));
    } catch (error) {
      const { en, zh } = toSkillzError(error).wording;
      this.problem ??= { en: `Results could not be cached: ${en}`, zh: `无法缓存结果：${zh}` };
    }
  }

  #pathOf(digest: string): string {
    return join(this.#folder, digest.slice(0, 2), `${digest.slice(2)}.json`);
  }
}
