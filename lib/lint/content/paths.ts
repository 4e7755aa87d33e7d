// Where a path that a skill's text or script names leads, given how the skill travels.
import { posix } from "node:path";
import { textOf } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Travel } from "../../skill/outside.ts";
import type { Skill } from "../../skill/skill.ts";
import { sharedAnalysis } from "../context.ts";
import { type Inventory, inventoryOf, type Presence } from "./inventory.ts";

/**
 * Inside the skill, a `Presence`: `shipped`, `misspelt`, `left-out` or `missing`. Outside it:
 * - `travels`: in the plugin, project or outer skill that is there when the skill is used.
 * - `stays-behind`: it exists, but an install of the skill does not bring it.
 * - `missing`: nothing is there, or it lies above the repository, or the skill has no folder on a disk.
 */
export type PathTarget = (Presence | { readonly state: "travels" | "stays-behind" }) & {
  /** The shortest way there from the skill's folder. It starts with `..` only if it ends outside. */
  readonly path: string;
};

/** Paths are relative and POSIX, and may hold `.` and `..`. */
export class PathResolver {
  readonly #skill: Skill;
  readonly #inventory: Inventory;

  constructor(skill: Skill, inventory: Inventory) {
    this.#skill = skill;
    this.#inventory = inventory;
  }

  get travel(): Travel {
    return this.#skill.outside.travel();
  }

  /** A path from the skill's folder. */
  resolve(written: string): PathTarget {
    const path = this.#shorten(posix.normalize(written).replace(/(?<=.)\/$/, ""));
    const climb = climbOf(path);
    if (climb === 0) return { ...this.#inventory.find(path), path };
    const { kind, root, route } = this.travel;
    if (climb > route.length || !this.#skill.outside.kindAt(path)) return { state: "missing", path };
    // Whoever uses a project's skill has the whole repository.
    return { state: kind === "project" || climb <= climbOf(root) ? "travels" : "stays-behind", path };
  }

  /** A path from the root of the plugin or project, as after `${CLAUDE_PLUGIN_ROOT}/`. */
  resolveFromRoot(written: string): PathTarget {
    return this.resolve(`${this.travel.root}/${written}`);
  }

  /** A path from the nearest folder above the skill that has it, such as the repository's root. */
  resolveFromAbove(written: string): PathTarget | undefined {
    for (let climb = 1; climb <= this.travel.route.length; climb++) {
      const target = this.resolve("../".repeat(climb) + written);
      if (target.state !== "missing") return target;
    }
    return undefined;
  }

  /** The text of a file inside the skill or outside, whether it ships or not. A secret of the skill has none. */
  textAt(written: string): string | undefined {
    const target = this.resolve(written);
    if (target.state === "missing" || (target.state === "left-out" && target.leftOut.reason === "private")) return;
    const file = this.#skill.files.get(target.path);
    if (!file) return this.#skill.outside.textAt(target.path);
    return file.size <= LIMITS.entryBytes ? textOf(file) : undefined;
  }

  /** `../demo/a.md` is `a.md`, for a skill in the folder demo. */
  #shorten(path: string): string {
    let climb = climbOf(path);
    if (climb === 0) return path;
    const names = path.split("/").slice(climb);
    while (climb > 0 && names.length > 0 && names[0] === this.travel.route.at(-climb)) {
      names.shift();
      climb--;
    }
    return [...Array(climb).fill(".."), ...names].join("/") || ".";
  }
}

/** How many folders a normalized path goes up. */
export function climbOf(path: string): number {
  let climb = 0;
  while (path.startsWith("../", 3 * climb)) climb++;
  return path.length === 3 * climb + 2 && path.endsWith("..") ? climb + 1 : climb;
}

export const pathsOf = sharedAnalysis((context) => new PathResolver(context.skill, inventoryOf(context)));
