import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { toSkillzError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { writeAtomic } from "../../place/file.ts";

const entrySchema = v.object({ version: v.literal(1), loaded: v.array(v.string()) });

/** The skills that each finished run loaded, by a digest of the run. It holds no prompt and no word of the model's. */
export class DecisionCache {
  readonly #folder: string;
  /** Why an entry could not be written. The results stand, but the next command has to ask the model again. */
  problem: Message | undefined;

  constructor(cacheFolder: string) {
    this.#folder = join(cacheFolder, "trigger");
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
