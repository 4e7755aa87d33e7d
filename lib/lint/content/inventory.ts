import { foldPath, nameOf, parentsOf } from "../../core/paths.ts";
import { BUNDLE_FILE, type LeftOut } from "../../skill/shipping.ts";
import type { Skill } from "../../skill/skill.ts";
import { sharedAnalysis } from "../context.ts";

export type Presence =
  | { readonly state: "shipped" | "missing" }
  | { readonly state: "misspelt"; readonly actual: string }
  | { readonly state: "left-out"; readonly leftOut: LeftOut };

// No file system takes a longer path.
const MAX_PATH = 4096;

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** What a skill will hold once it is staged. */
export class Inventory {
  readonly files: readonly string[];
  readonly #paths = new Set(["."]);
  readonly #byFoldedPath = new Map<string, string>();
  readonly #byFoldedName = new Map<string, string>();
  readonly #leftOut: ReadonlyMap<string, LeftOut>;

  constructor({ files, hasBundle, leftOut, problems }: Skill) {
    this.files = [...files.keys(), ...(hasBundle ? [BUNDLE_FILE] : [])];
    this.#leftOut = new Map(leftOut.map((entry) => [entry.path.replace(/\/$/, ""), entry]));
    for (const file of this.files) {
      this.#byFoldedName.set(foldPath(nameOf(file)), file);
      for (let path = file; path && !this.#paths.has(path); path = folderOf(path)) {
        this.#paths.add(path);
        this.#byFoldedPath.set(foldPath(path), path);
      }
    }
    // A symbolic link that cannot ship has a finding of its own.
    for (const { file } of problems) this.#paths.add(file);
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  /** Whether something of this name, in any letter case, lies in the skill's own folder, shipped or not. */
  hasAtTop(name: string): boolean {
    return this.#byFoldedPath.has(foldPath(name)) || this.#leftOut.has(name);
  }

  /** A file of this name, in any folder and letter case. */
  named(name: string): string | undefined {
    return this.#byFoldedName.get(foldPath(name));
  }

  find(path: string): Presence {
    if (this.has(path)) return { state: "shipped" };
    const actual = this.#byFoldedPath.get(foldPath(path));
    // macOS may hand out an accented name in decomposed form.
    if (actual) return actual.normalize() === path.normalize() ? { state: "shipped" } : { state: "misspelt", actual };
    if (this.#leftOut.size === 0 || path.length > MAX_PATH) return { state: "missing" };
    const leftOut = [path, ...parentsOf(path)].map((place) => this.#leftOut.get(place)).find(Boolean);
    return leftOut ? { state: "left-out", leftOut } : { state: "missing" };
  }
}

export const inventoryOf = sharedAnalysis(({ skill }) => new Inventory(skill));
