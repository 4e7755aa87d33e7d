import { join } from "node:path";
import { destinationFinder } from "../lib/build/destination.ts";
import { rebuildOnChange } from "../lib/build/dev/loop.ts";
import type { RebuildRequest, Rebuilt } from "../lib/build/dev/rebuild.ts";
import { scriptRunner } from "../lib/build/dev/script-runner.ts";
import { findNode } from "../lib/build/node.ts";
import { refreshEditorTypes } from "../lib/build/types.ts";
import { resolveRealPath } from "../lib/core/disk.ts";
import { errorJson, SkillzError, UsageError } from "../lib/core/errors.ts";
import { isWithin } from "../lib/core/paths.ts";
import { runProcess } from "../lib/core/process.ts";
import { parseHostIds } from "../lib/hosts/table.ts";
import { destinationsFor } from "../lib/install/destinations.ts";
import { diagnosticJson } from "../lib/report/findings.ts";
import { BUNDLE_FILE } from "../lib/skill/shipping.ts";
import { openTarget } from "../lib/source/open.ts";
import { resolveTargets, type Target } from "../lib/source/targets.ts";
import { reportFindings, reportSaved } from "./build-report.ts";
import type { Context } from "./cli/command.ts";
import { NO_NODE, selfOf, untilInterrupted, WATCHING } from "./cli/watching.ts";
import { outputOptions } from "./output-flags.ts";

export interface DevFlags {
  readonly out: string | undefined;
  readonly force: boolean;
  readonly host: readonly string[];
  readonly global: boolean;
  readonly "no-sourcemap": boolean;
  readonly run: string | undefined;
}

export async function develop(context: Context, words: readonly string[], flags: DevFlags): Promise<boolean> {
  const { cwd, env, terminal } = context;
  let targets = chosenTargets(words, cwd);
  const request = requestOf(context, targets, flags);
  await refreshEditorTypes(targets.map(({ workspace }) => workspace));
  const runner = flags.run === undefined ? undefined : runnerOf(context, flags.run);
  if (runner && !findNode(env)) terminal.warn(NO_NODE);
  const report = reporter(context);
  let [isFirst, lastScript] = [true, ""];

  async function rebuild(paths: readonly string[], signal: AbortSignal): Promise<readonly Rebuilt[]> {
    const child = await runProcess(selfOf(context), ["_rebuild", JSON.stringify(request), ...paths], {
      cwd,
      capture: true,
    });
    if (signal.aborted) return [];
    if (child.code !== 0) terminal.complain(child.stderr.trimEnd());
    const results: Rebuilt[] = child.code === 0 ? JSON.parse(child.stdout).results : [];
    const refusal = isFirst && results.find(({ error }) => error?.code.startsWith("destination_"));
    if (refusal) throw errorOf(refusal);
    results.forEach(report);
    if (isFirst) terminal.note(WATCHING);
    isFirst = false;
    const { scriptDigest, folders: [folder] = [] } = results[0] ?? {};
    if (scriptDigest && folder && scriptDigest !== lastScript) await runner?.restart(join(folder, BUNDLE_FILE));
    if (results[0]) lastScript = (folder && scriptDigest) || "";
    return results;
  }

  function currentTargets(): readonly Target[] {
    try {
      targets = chosenTargets(words, cwd);
    } catch {
      // The rebuild meets the same trouble and reports it, and the next save may end it.
    }
    return targets;
  }

  await untilInterrupted((signal) =>
    rebuildOnChange({ targets: currentTargets, rebuild: (paths) => rebuild(paths, signal), signal }).finally(() =>
      runner?.stop(),
    ),
  );
  return true;
}

/** With no name, the skill that the user stands in, else all. */
function chosenTargets(words: readonly string[], cwd: string): Target[] {
  const targets = resolveTargets(words, cwd);
  const here = words.length === 0 ? targets.filter(({ path }) => isWithin(resolveRealPath(path), cwd)) : [];
  return here.length > 0 ? here : targets;
}

/** Refuses, before anything is written, what could not work. */
function requestOf(context: Context, targets: readonly Target[], flags: DevFlags): Omit<RebuildRequest, "paths"> {
  const refuse = (en: string, zh: string): UsageError => new UsageError("bad_usage", { en, zh });
  if (targets.some(({ kind }) => kind === "archive"))
    throw refuse("An archive cannot be watched. Unpack it first.", "无法监听压缩包，请先解压。");
  if (flags.run !== undefined && !(targets.length === 1 && targets.every((target) => openTarget(target).hasBundle))) {
    throw refuse(
      "--run needs the name of one skill that has a src/main.ts.",
      "使用 --run 时，请指定一个含有 src/main.ts 的技能。",
    );
  }
  const hosts = parseHostIds(flags.host);
  const installs = hosts.length > 0 || flags.global ? destinationsFor({ ...context, hosts, global: flags.global }) : [];
  const { out, keepIn } = outputOptions(context, flags);
  const destinationOf = destinationFinder(targets, out);
  for (const target of out === undefined ? [] : targets) destinationOf(target, openTarget(target).name);
  return {
    out,
    installs,
    keepIn: installs.length > 0 && !flags.force ? undefined : keepIn,
    sourceMap: !flags["no-sourcemap"],
  };
}

function runnerOf({ cwd, env, terminal }: Context, args: string): ReturnType<typeof scriptRunner> {
  const onExit = (code: number): void =>
    terminal.note({ en: `The script exited with ${code}.`, zh: `脚本已退出，退出码为 ${code}。` });
  return scriptRunner({ args, cwd, env, onExit });
}

const errorOf = ({ error }: Rebuilt): SkillzError | undefined =>
  error && new SkillzError(error.code, error.wording, error);

/** Says nothing of a round that changed nothing and found nothing new. */
function reporter(context: Context): (result: Rebuilt) => void {
  const { json, quiet, locale, terminal, showPath } = context;
  const lastSaid = new Map<string, string>();
  return (result) => {
    const { path, name, diagnostics, folders, changed, saved } = result;
    const said = JSON.stringify([diagnostics, result.error]);
    const isNews = said !== lastSaid.get(path);
    lastSaid.set(path, said);
    if (!changed && !isNews) return;
    const [error, built] = [errorOf(result), folders.length > 0];
    reportSaved(context, saved);
    if (json) {
      const entry = {
        path: showPath(path),
        name,
        built,
        folders: folders.map(showPath),
        error: error && errorJson(error, locale),
      };
      terminal.raw(
        `${JSON.stringify({ version: 1, ...entry, diagnostics: diagnostics.map((found) => diagnosticJson(found, locale)) })}\n`,
      );
      return;
    }
    if (isNews) reportFindings(context, path, diagnostics);
    if (error) terminal.fail(error);
    const time = terminal.paint.dim(new Date().toTimeString().slice(0, 8));
    if (!built)
      terminal.print(`${time} ${terminal.paint.red("✗")} ${name}  ${terminal.say({ en: "not built", zh: "未构建" })}`);
    else if (!quiet)
      terminal.print(`${time} ${terminal.paint.green("✓")} ${name}  ${folders.map(showPath).join(", ")}`);
  };
}
