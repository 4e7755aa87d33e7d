// How a step talks with the runner: its inputs, its outputs and its log.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";

/** @typedef {import("../lib/core/locale.ts").Message} Message */

const KEPT_STDERR = 4000;

/** @param {string} name */
export const variable = (name) => process.env[name] ?? "";

/** @param {string} name As in action.yml. */
export const input = (name) => variable(`INPUT_${name.toUpperCase().replaceAll("-", "_")}`).trim();

/** @param {Message} message */
export const say = ({ en, zh }) => (/^zh/i.test(input("locale") || variable("SKILLZ_LOCALE")) ? zh : en);

/** @param {unknown} error */
export const reasonOf = (error) =>
  error instanceof Error
    ? error.message + (error.cause instanceof Error ? `: ${error.cause.message}` : "")
    : `${error}`;

/**
 * @param {string} name
 * @param {boolean} fallback An expression that finds nothing gives an empty input, and not the default.
 */
export function booleanInput(name, fallback) {
  const value = input(name);
  if (/^(?:true|false|)$/i.test(value)) return value ? value.toLowerCase() === "true" : fallback;
  throw new Error(
    say({
      en: `The input ${name} must be true or false, not "${value}".`,
      zh: `输入 ${name} 只能是 true 或 false，而不是“${value}”。`,
    }),
  );
}

/** The input `path`, relative to the workspace, and the same however it was spelt. */
export function pathsInput() {
  const workspace = variable("GITHUB_WORKSPACE");
  const typed = (input("path") || ".").split("\n").map((line) => line.trim());
  const paths = typed.filter(Boolean).map((path) => relative(workspace, resolve(workspace, path)) || ".");
  return [...new Set(paths.map((path) => (isAbsolute(path) ? path : path.replaceAll("\\", "/"))))].sort();
}

/**
 * GitHub places an annotation by its path in the repository, which may be checked out below the workspace.
 * The outermost one counts, since a submodule's files have their paths in it too.
 * @param {string} workspace
 * @param {string[]} paths
 */
export function repositoryOf(workspace, [first = "."]) {
  const folders = first.split("/").map((_, index, parts) => resolve(workspace, ...parts.slice(0, index + 1)));
  return [workspace, ...folders].find((folder) => existsSync(join(folder, ".git"))) ?? workspace;
}

/** @param {Record<string, string | number>} outputs */
export function setOutputs(outputs) {
  const end = randomUUID();
  const entries = Object.entries(outputs).map(([name, value]) => `${name}<<${end}\n${value}\n${end}\n`);
  appendFileSync(variable("GITHUB_OUTPUT"), entries.join(""));
}

/**
 * @param {"error" | "warning" | "notice"} level
 * @param {string} text
 */
export function annotate(level, text) {
  console.log(`::${level} title=skillz::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/**
 * Runs a program into the log. The runner obeys `##[…]` anywhere in a line, so its commands are off meanwhile.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} options
 * @returns {Promise<{ code: number | null, complaint: string }>} The complaint is the end of its stderr.
 */
export async function runLogged(program, args, options) {
  const resume = randomUUID();
  console.log(`::stop-commands::${resume}`);
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  // The runner signals only this process, and a cancelled check must stop paying for requests.
  const cancel = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  process.on("SIGINT", cancel).on("SIGTERM", cancel);
  let stderr = "";
  // One stream, since the runner keeps no order between two.
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").pipe(process.stdout, { end: false });
  child.stderr.on("data", (text) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });
  try {
    const [code, signal] = await once(child, "close");
    const ending = { en: `${program} ended with ${signal ?? code}.`, zh: `${program} 以 ${signal ?? code} 结束。` };
    return { code, complaint: stderr.trim() || say(ending) };
  } finally {
    process.off("SIGINT", cancel).off("SIGTERM", cancel);
    console.log(`\n::${resume}::`);
  }
}

/** @param {() => Promise<void>} body What it throws fails the job with that message. */
export async function step(body) {
  try {
    await body();
  } catch (error) {
    annotate("error", reasonOf(error));
    process.exitCode = 1;
  }
}
