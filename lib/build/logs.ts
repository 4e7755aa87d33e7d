import { join, resolve } from "node:path";
import type { BuildOutput } from "bun";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile } from "../core/disk.ts";
import { type Message, verbatim } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { type BundleLocation, packageNameOf } from "./sources.ts";

type Log = BuildOutput["logs"][number];

const ADD_COMMANDS = [
  ["pnpm-lock.yaml", "pnpm add -w"],
  ["bun.lock", "bun add"],
  ["yarn.lock", "yarn add"],
] as const;

/** The bundler's errors, with their files relative to the skill. */
export function bundlerErrors({ logs }: BuildOutput, { root, folder }: BundleLocation): Diagnostic[] {
  const errors = logs.filter(({ level }) => level === "error");
  const lineOf = ({ position }: Log): string => `${position?.file}:${position?.line}`;
  // A syntax error causes more errors on its line, so only the first is kept.
  return errors
    .filter((log, index) => index === 0 || "specifier" in log || lineOf(log) !== lineOf(errors[index - 1] ?? log))
    .map((log) => {
      const { file, line = 0, column = 0 } = log.position ?? {};
      return {
        rule: "specifier" in log ? "bundle-unresolved" : "bundle-failed",
        severity: "error",
        ...wordingOf(log, root),
        file: file ? relativePosix(folder, resolve(root, file)) : BUNDLE_SOURCE,
        start: line > 0 ? { line, column: Math.max(column, 1) } : undefined,
      };
    });
}

function wordingOf(log: Log, root: string): { message: Message; hint?: Message } {
  if (/macros are disabled/i.test(log.message)) {
    return {
      message: {
        en: "A macro would run code while the skill is built, so it is refused.",
        zh: "宏会在构建时执行代码，因此被拒绝。",
      },
      hint: { en: "Import the function in the ordinary way.", zh: "请以普通方式导入该函数。" },
    };
  }
  if (!("specifier" in log)) return { message: verbatim(log.message) };
  const { specifier } = log;
  const message = { en: `Cannot find "${specifier}".`, zh: `找不到“${specifier}”。` };
  if (/^[./#~]|^@\//.test(specifier))
    return { message, hint: { en: "Check the path and its letter case.", zh: "请检查路径及其大小写。" } };
  if (/^(?:agent-)?skill(?:z|-kits)(?:\/|$)/.test(specifier)) {
    return {
      message,
      hint: {
        en: 'Import from "agent-skillz/runtime" or "agent-skillz/testing".',
        zh: "请从“agent-skillz/runtime”或“agent-skillz/testing”导入。",
      },
    };
  }
  // The hint names the project's own package manager, since another would damage its node_modules.
  const [, add = "npm install"] = ADD_COMMANDS.find(([lockfile]) => isFile(join(root, lockfile))) ?? [];
  const command = `${add} ${packageNameOf(specifier)}`;
  return {
    message,
    hint: {
      en: `If it is a package, install it: ${command}`,
      zh: `如果是依赖包，请先安装：${command}`,
    },
  };
}
