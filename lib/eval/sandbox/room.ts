import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { realPath, resolveRealPath, statIfExists, withDraftFolder } from "../../core/disk.ts";
import { SkillzError } from "../../core/errors.ts";
import { quoteShell } from "../../core/escape.ts";
import type { Files, SkillFile } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { LIMITS } from "../../core/limits.ts";
import { isWithin } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import { writeAtomic } from "../../place/file.ts";
import type { Policy } from "./confinement.ts";
import type { Interpreter } from "./interpreters.ts";
import { type Finished, runWithinLimits } from "./process.ts";

/** How commands are started on this machine. */
export interface Sandbox {
  readonly confined: boolean;
  readonly interpreters: readonly Interpreter[];
  /** PATH, and what else no program of this system starts without. */
  readonly env: Environment;
  /** The words that go before a command to hold it to a room's folders. */
  prefix(folders: Pick<Policy, "readable" | "writable" | "cwd">): string[];
}

export interface Contents {
  readonly inputs: Files;
  readonly skill?: { readonly name: string; readonly files: Files } | undefined;
}

/**
 * Runs "$1" in bash, which skills assume, where there is one. A child's streams are sockets, on which
 * `>/dev/stderr` fails, so the output goes through a real pipe. A background job may hold that open for a second.
 */
const LAUNCH = `ulimit -f ${LIMITS.skillBytes / 512} 2>/dev/null
pipe=$TMPDIR/.skillz-output
if mkfifo "$pipe" 2>/dev/null; then cat "$pipe" & copier=$!; exec >"$pipe"; rm "$pipe"; fi
"$(command -v bash || echo sh)" -c "$1" 2>&1
code=$?
exec >/dev/null 2>&1
(sleep 1; kill $copier) &
wait $copier
exit $code`;

/** A fresh folder for one run, and the only door to it for commands and file tools. */
export class Room {
  /** Where commands start, and where the inputs and outputs are. */
  readonly folder: string;
  /** Holds the skill, to be read only. */
  readonly skills: string;
  /** All that a command finds in its environment. */
  readonly env: Environment;
  readonly #root: string;
  readonly #scratch: string;
  readonly #bin: string;
  readonly #sandbox: Sandbox;

  /** The room is gone once `use` has ended. */
  static async with<T>(sandbox: Sandbox, contents: Contents, use: (room: Room) => Promise<T>): Promise<T> {
    const room = new Room(sandbox);
    try {
      room.#furnish(contents);
      return await use(room);
    } finally {
      await room.#remove();
    }
  }

  private constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.#root = realPath(mkdtempSync(join(tmpdir(), "skillz-run-")));
    this.folder = join(this.#root, "work");
    this.skills = join(this.#root, "skills");
    this.#scratch = join(this.#root, "tmp");
    this.#bin = join(this.#root, "bin");
    const PATH = [this.#bin, sandbox.env.PATH].join(delimiter);
    this.env = { ...sandbox.env, PATH, HOME: this.#scratch, TMPDIR: this.#scratch, LANG: "C.UTF-8" };
  }

  #furnish({ inputs, skill }: Contents): void {
    const place = (target: string, files: Files): void =>
      withDraftFolder(target, files, (draft) => renameSync(draft, target));
    for (const folder of [this.skills, this.#scratch, this.#bin]) mkdirSync(folder);
    place(this.folder, inputs);
    if (skill) place(join(this.skills, skill.name), skill.files);
    for (const { names, executable } of this.#sandbox.interpreters) {
      const launcher = `#!/bin/sh\nexec ${quoteShell(executable)} "$@"\n`;
      for (const name of names) writeFileSync(join(this.#bin, name), launcher, { mode: 0o755 });
    }
  }

  async #remove(): Promise<void> {
    try {
      rmSync(this.#root, { recursive: true, force: true });
    } catch {
      // A command has locked a folder, or nested one deeper than a path can name.
      const folders = [this.folder, this.#scratch].map(quoteShell).join(" ");
      await this.#launch(`chmod -R u+rwX ${folders}; rm -rf ${folders}`, this.#bin, 60_000);
      rmSync(this.#root, { recursive: true, force: true });
    }
  }

  run(command: string, timeoutMs: number, signal?: AbortSignal): Promise<Finished> {
    return this.#launch(command, this.folder, timeoutMs, signal);
  }

  #launch(command: string, cwd: string, timeoutMs: number, signal?: AbortSignal): Promise<Finished> {
    const options = { cwd, env: this.env, timeoutMs, signal };
    if (process.platform === "win32") return runWithinLimits(command, [], { ...options, shell: true });
    const folders = { readable: [this.skills, this.#bin], writable: [this.folder, this.#scratch], cwd };
    const [program, ...args] = [...this.#sandbox.prefix(folders), "/bin/sh", "-c", LAUNCH, "sh", command] as const;
    return runWithinLimits(program, args, options);
  }

  /** The regular file at `path`, if there is one. Throws where the path, or a link on it, leads out of the room. */
  file(path: string): SkillFile | undefined {
    const place = this.#resolve(path, [this.folder, this.#scratch, this.skills]);
    const stats = statIfExists(place);
    // Reading a named pipe would never end.
    return stats?.isFile() ? diskFile(place, stats) : undefined;
  }

  has(path: string): boolean {
    return existsSync(this.#resolve(path, [this.folder]));
  }

  write(path: string, content: string): void {
    const place = this.#resolve(path, [this.folder, this.#scratch]);
    // The draft goes beside the file.
    this.#resolve(dirname(place), [this.folder, this.#scratch]);
    writeAtomic(place, content);
  }

  /** No process outlives its command, so no link can change between this check and the use of its answer. */
  #resolve(path: string, allowed: readonly string[]): string {
    const place = resolveRealPath(resolve(this.folder, path));
    if (allowed.some((folder) => isWithin(folder, place))) return place;
    throw new SkillzError("outside_room", {
      en: `${path} is outside the working folder.`,
      zh: `${path} 位于工作文件夹之外。`,
    });
  }
}
