// Git remotes that tests make for themselves.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Scratch, type Tree } from "./harness.ts";

const AUTHOR = ["-c", "user.name=A", "-c", "user.email=a@example.test"];

/** A repository that stands for acme/kit on GitHub, in the projects that `project` makes. */
export class Upstream extends Scratch {
  readonly repository: string = this.path("acme/kit.git");
  readonly url: string = pathToFileURL(this.repository).href;

  constructor(tree: Tree) {
    super();
    mkdirSync(this.repository, { recursive: true });
    this.git("init", "--initial-branch=main");
    this.commit(tree);
  }

  git(...args: string[]): string {
    const { code, stdout, stderr } = this.exec("git", [...AUTHOR, ...args], { cwd: this.repository });
    if (code !== 0) throw new Error(stderr);
    return stdout.trim();
  }

  commit(tree: Tree = {}): void {
    this.write(Object.fromEntries(Object.entries(tree).map(([path, entry]) => [join(this.repository, path), entry])));
    this.git("add", "--all", "--force");
    this.git("commit", "--allow-empty", "--message=Change");
  }

  /** Its git takes every address on GitHub to this folder, so no test can reach the real one. */
  project(tree: Tree = {}): Scratch {
    const settings = `[url "${pathToFileURL(this.dir).href}/"]\n\tinsteadOf = https://github.com/\n`;
    return new Scratch({ "../home/.gitconfig": settings, ...tree });
  }
}
