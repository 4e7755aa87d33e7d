// Who holds a lock, and whether that process still runs.
import { readFileSync, readlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { hostname, uptime } from "node:os";
import { systemCode } from "../core/errors.ts";
import { sha256 } from "../core/files.ts";
import { tryTo } from "./system.ts";

export interface Holder {
  readonly pid: number;
  /** Stands for the machine or container in which `pid` means something. */
  readonly machine: string;
  /** Tells this process from a later one with its id: its start in clock ticks on Linux, and elsewhere a time at which it ran. */
  readonly started: number;
}

const IS_LINUX = process.platform === "linux";

let self: Holder | undefined;

export function thisProcess(): Holder {
  if (self) return self;
  let namespace = "";
  if (IS_LINUX) tryTo(() => (namespace = readlinkSync("/proc/self/ns/pid")));
  const started = IS_LINUX ? (readLinuxProcess(process.pid)?.startTicks ?? 0) : Date.now();
  self = { pid: process.pid, machine: sha256(hostname() + namespace).slice(0, 8), started };
  return self;
}

/** In doubt a holder runs: waiting costs time, and taking a live lock may cost files. */
export function isRunning({ pid, machine, started }: Holder): boolean {
  if (machine !== thisProcess().machine) return true;
  if (!IS_LINUX) return runsSince(pid, started);
  const found = readLinuxProcess(pid);
  if (!found) return hasProcess(pid);
  return !found.hasEnded && (started === 0 || found.startTicks === started);
}

/** Start times are known to the second at best. */
const CLOCK_SLACK_MS = 2000;

/** Whether the process with this id is one that already ran at `time`. */
export function runsSince(pid: number, time: number): boolean {
  if (!hasProcess(pid) || readLinuxProcess(pid)?.hasEnded) return false;
  return !(readStartTime(pid) > time + CLOCK_SLACK_MS);
}

function hasProcess(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function readLinuxProcess(pid: number): { hasEnded: boolean; startTicks: number } | undefined {
  let text = "";
  if (!IS_LINUX || !tryTo(() => (text = readFileSync(`/proc/${pid}/stat`, "utf8")))) return undefined;
  // The fields from the third on, which follow the program's name. See proc(5).
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return { hasEnded: fields[0] === "Z" || fields[0] === "X", startTicks: Number(fields[19]) };
}

const MS_PER_TICK = 10;

/** NaN where the system does not say. */
function readStartTime(pid: number): number {
  if (IS_LINUX) return Date.now() - uptime() * 1000 + (readLinuxProcess(pid)?.startTicks ?? Number.NaN) * MS_PER_TICK;
  // Loaded only by a run that finds a lock taken.
  const { spawnSync }: typeof import("node:child_process") = createRequire(process.execPath)("node:child_process");
  if (process.platform === "win32") {
    const script = `(Get-Process -Id ${pid}).StartTime.ToString('o')`;
    return Date.parse(spawnSync("powershell", ["-NoProfile", "-Command", script], { encoding: "utf8" }).stdout?.trim());
  }
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } } as const;
  return Date.parse(`${spawnSync("/bin/ps", ["-o", "lstart=", "-p", `${pid}`], options).stdout?.trim()} UTC`);
}
