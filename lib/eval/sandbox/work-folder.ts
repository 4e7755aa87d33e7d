import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { Workplace } from "../../agent/agent.ts";
import { resolveRealPath, statIfExists } from "../../core/disk.ts";
import { SkillzError } from "../../core/errors.ts";
import { quoteShell } from "../../core/escape.ts";
import type { Files, SkillFile } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { LIMITS } from "../../core/limits.ts";
import { isWithin } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import { type Executable, type ProcessOptions, type ProcessResult, runProcess } from "../../core/process.ts";
import { withScratch } from "../../core/scratch.ts";
import { writeAtomic } from "../../place/file.ts";
import { createFiles } from "../../place/merge.ts";
import { type CannedNetwork, startCannedNetwork } from "./http/network.ts";
import type { CannedReply } from "./http/replies.ts";
import type { Sandbox } from "./sandbox.ts";

export interface WorkFolderContents {
  readonly inputs: Files;
  readonly skill?: { readonly name: string; readonly files: Files } | undefined;
  /** The task's own variables. */
  readonly env?: Environment | undefined;
  readonly http?: readonly CannedReply[] | undefined;
}

type CommandOptions = Partial<Pick<ProcessOptions, "cwd" | "signal">> & { readonly timeoutMs: number };

/** A model reads a command's output, so only this much of its start is kept, and as much of its end. */
const KEPT_OUTPUT_BYTES = 16 * 1024;

/**
 * Runs "$1" in bash, which skills assume, where there is one. The other arguments are the task's variables, which are set
 * only here: one such as LD_PRELOAD must not reach the sandbox's own program. A child's streams are sockets, on which
 * `>/dev/stderr` fails, so the output goes through a real pipe. A background job may hold that open for a second.
 */
const LAUNCH = `ulimit -f ${LIMITS.skillBytes / 512} 2>/dev/null
line=$1
shift
pipe=$TMPDIR/.skillz-output
if mkfifo "$pipe" 2>/dev/null; then cat "$pipe" & copier=$!; exec >"$pipe"; rm "$pipe"; fi
env "$@" "$(command -v bash || echo sh)" -c "$line" 2>&1
code=$?
exec >/dev/null 2>&1
(sleep 1; kill $copier) &
wait $copier
exit $code`;

/** Ends a fork bomb before the check of `limits` could. Only a sandbox with its own user namespace counts from zero. */
const THREAD_LIMIT = "ulimit -u 4096 2>/dev/null || ulimit -p 4096 2>/dev/null";

/** Git refuses to commit for a user with no name. */
const GIT_CONFIG = "[user]\nname = Test User\nemail = user@example.com\n[init]\ndefaultBranch = main\n";

/** A fresh folder for one run. The agent's commands and file tools reach it only through this class. */
export class WorkFolder implements Workplace {
  /** Where commands start, and where the inputs and outputs are. */
  readonly path: string;
  /** Holds the skill, to be read only. */
  readonly skillsPath: string;
  /** A command's home and temporary folder. */
  readonly temporary: string;
  readonly taskEnv: Environment;
  readonly taskPath: readonly string[];
  readonly loopback: boolean;
  readonly shell: "bash" | "cmd.exe";
  /** With `taskEnv`, all that a command finds in its environment. */
  readonly env: Environment;
  readonly #network: CannedNetwork | undefined;
  readonly #bin: string;
  readonly #sandbox: Sandbox;

  /** The folders are gone once `use` has ended. */
  static with<T>(
    sandbox: Sandbox,
    contents: WorkFolderContents,
    use: (workFolder: WorkFolder) => Promise<T>,
  ): Promise<T> {
    return withScratch(async (root) => {
      const { http = [], env } = contents;
      using network =
        http.length > 0 ? await startCannedNetwork(http, join(root, "net"), sandbox.ownLoopback) : undefined;
      const created = new WorkFolder(sandbox, root, env, network);
      try {
        created.#writeContents(contents);
        return await use(created);
      } finally {
        await created.#removeWritable();
      }
    });
  }

  private constructor(sandbox: Sandbox, root: string, env: Environment = {}, network?: CannedNetwork) {
    this.#network = network;
    this.#sandbox = sandbox;
    this.path = join(root, "work");
    this.skillsPath = join(root, "skills");
    this.temporary = join(root, "tmp");
    this.#bin = join(root, "bin");
    const NODE_OPTIONS = [network?.env.NODE_OPTIONS, env.NODE_OPTIONS].filter(Boolean).join(" ");
    this.taskEnv = { ...env, ...network?.env, ...(NODE_OPTIONS && { NODE_OPTIONS }) };
    this.taskPath = [this.#bin, ...sandbox.interpreters.flatMap(({ programs }) => programs ?? [])];
    this.loopback = network !== undefined;
    this.shell = process.platform === "win32" && !sandbox.gitBash ? "cmd.exe" : "bash";
    const PATH = [...this.taskPath, sandbox.env.PATH].join(delimiter);
    this.env = { ...sandbox.env, PATH, HOME: this.temporary, TMPDIR: this.temporary, LANG: "C.UTF-8" };
  }

  #writeContents({ inputs, skill }: WorkFolderContents): void {
    for (const folder of [this.skillsPath, this.temporary, this.#bin]) mkdirSync(folder);
    if (inputs.size > 0) createFiles(this.path, inputs);
    else mkdirSync(this.path);
    if (skill) createFiles(join(this.skillsPath, skill.name), skill.files);
    writeFileSync(join(this.temporary, ".gitconfig"), GIT_CONFIG);
    for (const [name, script] of Object.entries(this.#sandbox.standIns ?? {}))
      writeFileSync(join(this.#bin, name), script, { mode: 0o755 });
    for (const { names, executable, prelude = "" } of this.#sandbox.interpreters) {
      const launcher = `#!/bin/sh\n${prelude}\nexec ${quoteShell(executable)} "$@"\n`;
      for (const name of names) {
        if (this.shell === "bash") writeFileSync(join(this.#bin, name), launcher, { mode: 0o755 });
        else if (!prelude) writeFileSync(join(this.#bin, `${name}.cmd`), `@"${executable}" %*\r\n`);
      }
    }
  }

  async #removeWritable(): Promise<void> {
    const folders = [this.path, this.temporary];
    try {
      for (const folder of folders) rmSync(folder, { recursive: true, force: true });
    } catch {
      // A command has locked a folder, or nested one deeper than a path can name.
      for (const folder of folders) mkdirSync(folder, { recursive: true });
      const quoted = folders.map(quoteShell).join(" ");
      await this.run(`chmod -R u+rwX ${quoted}; rm -rf ${quoted}`, { cwd: this.#bin, timeoutMs: 60_000 });
    }
  }

  /** Runs a shell command, confined as the sandbox is. Throws the signal's reason once it is aborted. */
  run(command: string, options: CommandOptions): Promise<ProcessResult> {
    const sandbox = this.#sandbox;
    const limited = { ...options, limits: sandbox.limits };
    if (process.platform === "win32") {
      const env = { ...this.env, ...this.taskEnv };
      if (sandbox.gitBash) return this.#start({ program: sandbox.gitBash, args: ["-c", command], env }, limited);
      return this.#start({ program: command, env }, { ...limited, shell: true });
    }
    const { cwd = this.path } = options;
    const { readable = [], port, relay = "" } = this.#network ?? {};
    const policy = {
      readable: [this.skillsPath, this.#bin, ...readable],
      writable: [this.path, this.temporary],
      cwd,
      port,
    };
    const script = [sandbox.ownLoopback ? THREAD_LIMIT : "", relay, LAUNCH].join("\n");
    const variables = Object.entries(this.taskEnv).map(([name, value]) => `${name}=${value}`);
    const [program, ...args] = [
      ...sandbox.prefix(policy, sandbox.interpreters),
      "/bin/sh",
      "-c",
      script,
      "sh",
    ] as const;
    return this.#start({ program, args: [...args, command, ...variables], env: this.env }, limited);
  }

  /** Runs a program with these folders and this environment, but never confined. */
  runProgram(program: string, args: readonly string[], options: CommandOptions): Promise<ProcessResult> {
    return this.#start({ program, args, env: this.env }, options);
  }

  async #start(executable: Executable, options: Partial<ProcessOptions>): Promise<ProcessResult> {
    options.signal?.throwIfAborted();
    const defaults = { cwd: this.path, capture: true, keptBytes: KEPT_OUTPUT_BYTES, graceMs: 0 };
    const result = await runProcess(executable, [], { ...defaults, ...options });
    options.signal?.throwIfAborted();
    return result;
  }

  /** The regular file at `path`, if there is one. Throws where the path, or a link on it, leads outside. */
  file(path: string): SkillFile | undefined {
    const place = this.#resolve(path, [this.path, this.temporary, this.skillsPath]);
    const stats = statIfExists(place);
    // Reading a named pipe would never end.
    return stats?.isFile() ? diskFile(place, stats) : undefined;
  }

  has(path: string): boolean {
    return existsSync(this.#resolve(path, [this.path]));
  }

  write(path: string, content: string): void {
    const place = this.#resolve(path, [this.path, this.temporary]);
    // The write makes a temporary file beside its target, so the folder must be allowed too.
    this.#resolve(dirname(place), [this.path, this.temporary]);
    writeAtomic(place, content);
  }

  /** No process outlives its command, so no link can change between this check and the use of its answer. */
  #resolve(path: string, allowed: readonly string[]): string {
    const place = resolveRealPath(resolve(this.path, path));
    if (allowed.some((folder) => isWithin(folder, place))) return place;
    throw new SkillzError("outside_work_folder", {
      en: `${path} is outside the working folder.`,
      zh: `${path} 位于工作文件夹之外。`,
    });
  }
}
