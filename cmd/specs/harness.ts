import { afterAll } from "bun:test";
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dir, "../..");
export const BINARY = join(PROJECT, "dist", process.platform === "win32" ? "skillz.exe" : "skillz");

/** A file's text or bytes, an executable, or a symbolic link. */
export type Entry = string | Uint8Array | { executable: string } | { link: string };
export type Tree = Record<string, Entry>;

export interface RunOptions {
  /** Relative to the scratch folder. */
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Both streams. */
  output: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into documents of every shape.
  readonly json: any;
}

export interface Running {
  child: ChildProcess;
  /** Both streams, so far. */
  output(): string;
  done: Promise<Result>;
  stop(signal?: NodeJS.Signals): Promise<Result>;
}

/** A real Node of that major version: SKILLZ_TEST_NODE_18 and so on, which .ci/run sets, or the one on the PATH. */
export function nodeOfVersion(major: number): string | undefined {
  return (
    process.env[`SKILLZ_TEST_NODE_${major}`] ?? (SYSTEM_NODE_VERSION.startsWith(`v${major}.`) ? SYSTEM_NODE : undefined)
  );
}

export const SYSTEM_NODE = Bun.which("node") ?? "node";
const SYSTEM_NODE_VERSION = spawnSync(SYSTEM_NODE, ["--version"], { encoding: "utf8" }).stdout;

/** A SKILL.md that passes `lint --strict`. */
export function skillText(name: string, body = "Weigh the flour.\n", moreFields = ""): string {
  const description = `Converts the units of ${name} recipes. Use when a cook asks to rescale one. Do not use for shopping lists.`;
  return `---\nname: ${JSON.stringify(name)}\ndescription: ${description}\n${moreFields}---\n${body}`;
}

export async function waitFor<T>(what: string | (() => string), probe: () => T, timeoutMs = 60_000): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; ; await Bun.sleep(20)) {
    const value = await Promise.try(probe).catch((error) => {
      // While the writer replaces a file, the old one is set aside before the new one moves in.
      if (error.code !== "ENOENT") throw error;
    });
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${typeof what === "string" ? what : what()}`);
  }
}

export function resultOf(code: number | null, stdout: string, stderr: string): Result {
  return {
    code,
    stdout,
    stderr,
    output: stdout + stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

const roots: string[] = [];
const children = new Set<ChildProcess>();

// This file is preloaded, so the hook runs last: after each test file with --parallel, and else after them all.
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
  for (const root of roots.splice(0)) fs.rmSync(root, { recursive: true, force: true });
}, 120_000);

/** A folder outside the checkout, with its own HOME and an environment that inherits nothing but the PATH. */
export class Scratch {
  readonly dir: string;
  readonly home: string;
  readonly env: Record<string, string | undefined>;

  constructor(tree: Tree = {}) {
    const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillz-spec-")));
    roots.push(root);
    [this.dir, this.home] = [join(root, "work"), join(root, "home")];
    for (const folder of [this.dir, this.home, join(root, "tmp")]) fs.mkdirSync(folder);
    const { PATH, SystemRoot } = process.env;
    this.env = {
      PATH,
      SystemRoot,
      HOME: this.home,
      USERPROFILE: this.home,
      TMPDIR: join(root, "tmp"),
      LANG: "C.UTF-8",
    };
    this.write(tree);
  }

  path(...parts: string[]): string {
    return resolve(this.dir, ...parts);
  }

  write(tree: Tree): this {
    for (const [path, entry] of Object.entries(tree)) {
      const place = this.path(path);
      fs.mkdirSync(dirname(place), { recursive: true });
      if (typeof entry === "string" || entry instanceof Uint8Array) fs.writeFileSync(place, entry);
      else if ("link" in entry) fs.symlinkSync(entry.link, place);
      else {
        fs.writeFileSync(place, entry.executable);
        fs.chmodSync(place, 0o755);
      }
    }
    return this;
  }

  read(path: string): string {
    return fs.readFileSync(this.path(path), "utf8");
  }

  bytes(path: string): Buffer {
    return fs.readFileSync(this.path(path));
  }

  exists(path: string): boolean {
    return fs.existsSync(this.path(path));
  }

  isExecutable(path: string): boolean {
    return (fs.statSync(this.path(path)).mode & 0o100) !== 0;
  }

  remove(path: string): void {
    fs.rmSync(this.path(path), { recursive: true });
  }

  /** Every file below a folder, sorted. */
  list(folder = "."): string[] {
    return [...new Bun.Glob("**").scanSync({ cwd: this.path(folder), dot: true })]
      .map((path) => path.replaceAll("\\", "/"))
      .sort();
  }

  /** Runs skillz to its end. This blocks: where a server of the test must answer, use `start(…).done`. */
  run(args: string[], options?: RunOptions): Result {
    return this.exec(BINARY, args, options);
  }

  exec(program: string, args: string[], { cwd = ".", env, input = "" }: RunOptions = {}): Result {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, input, maxBuffer: 1 << 28, timeout: 120_000 };
    const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, encoding: "utf8" });
    if (error && status === null) throw error;
    return resultOf(status, stdout, stderr);
  }

  start(args: string[], { cwd = ".", env, input }: RunOptions = {}, program = BINARY): Running {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env } });
    children.add(child);
    if (input !== undefined) child.stdin.end(input);
    const seen = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        seen[name] += text;
      });
    }
    const done = new Promise<Result>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => {
        children.delete(child);
        resolve(resultOf(code, seen.stdout, seen.stderr));
      });
    });
    const stop = (signal: NodeJS.Signals = "SIGINT"): Promise<Result> => {
      child.kill(signal);
      return done;
    };
    return { child, done, stop, output: () => seen.stdout + seen.stderr };
  }
}
