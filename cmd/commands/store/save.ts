import { hasErrors } from "../../../lib/core/diagnostic.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import { type Message, plural } from "../../../lib/core/locale.ts";
import { diagnosticJson } from "../../../lib/report/findings.ts";
import { leftOutLine } from "../../../lib/report/left-out.ts";
import { resolveTargets } from "../../../lib/source/targets.ts";
import type { Imported, ImportOptions } from "../../../lib/store/import.ts";
import { framedFindings } from "../../build-report.ts";
import { type Context, defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { MESSAGE_FLAG, withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 1],
  summary: { en: "Save skills in the store, each as one change", zh: "把技能存入存储库，每个技能记为一次变更" },
  usage: "<target…>",
  flags: {
    message: MESSAGE_FLAG,
    id: {
      value: "ID",
      description: { en: "Save one skill under this id, not its name", zh: "用此 id 而不是技能名保存单个技能" },
    },
    store: STORE_FLAG,
  },
  examples: ['skillz store save ./my-skill -m "Explain the units"', "skillz store save ~/.claude/skills my-skill.zip"],
  async run(context, args, { store: file, ...options }) {
    const targets = resolveTargets(args, context.cwd);
    if (options.id !== undefined && targets.length > 1) {
      throw new UsageError("bad_usage", {
        en: `--id names one skill, but ${targets.length} were found.`,
        zh: `--id 只能用于单个技能，但找到了 ${targets.length} 个。`,
      });
    }
    const { importTargets } = await import("../../../lib/store/import.ts");
    const bundle: ImportOptions["bundle"] = async (target, files) =>
      (await import("../../../lib/build/bundle.ts")).bundleSkill(target, files);
    const results: Imported[] = [];
    await withStore(context, file, async (store) => {
      for await (const result of importTargets(store, targets, { ...options, bundle })) {
        results.push(result);
        if (result.replaces) context.terminal.warn(sameId(context, result, result.replaces));
        if (!context.json) report(context, result, targets.length === 1);
      }
    });
    if (context.json) context.terminal.json({ skills: results.map((result) => jsonOf(context, result)) });
    else if (targets.length > 1 && !context.quiet) context.terminal.print(tally(results));
    return results.every(({ outcome }) => outcome);
  },
});

function jsonOf({ showPath, locale }: Context, { path, id, name, outcome, leftOut, diagnostics }: Imported): object {
  return {
    path: showPath(path),
    id: id ?? null,
    name,
    saved: outcome !== undefined,
    changed: outcome?.changed ?? false,
    revision: outcome?.revision ?? null,
    left_out: leftOut,
    diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)),
  };
}

/** Among many skills, only errors are spelt out. */
function report(context: Context, result: Imported, alone: boolean): void {
  const { terminal, quiet, showPath } = context;
  const { id, outcome, leftOut, diagnostics } = result;
  const path = showPath(result.path);
  const shown = diagnostics.filter(({ severity }) => severity === "error" || (alone && severity === "warn"));
  const findings = framedFindings(context, result.path, shown);
  if (!outcome) {
    terminal.complain(findings);
    terminal.complain({ en: `${path} was not saved.`, zh: `${path} 未保存。` });
  }
  if (!outcome || quiet) return;
  const { changed, revision } = outcome;
  terminal.print(
    changed
      ? { en: `Saved ${id} as change ${revision}.`, zh: `已保存 ${id}，记为第 ${revision} 次变更。` }
      : { en: `${id} is unchanged since change ${revision}.`, zh: `${id} 自第 ${revision} 次变更以来没有变化。` },
  );
  if (leftOut.length > 0) terminal.print(`  ${terminal.paint.dim(terminal.say(leftOutLine(leftOut)))}`);
  if (findings) terminal.print(findings);
}

function sameId({ showPath }: Context, { path, id }: Imported, earlier: string): Message {
  const [first, second] = [showPath(earlier), showPath(path)];
  return {
    en: `${first} and ${second} are both "${id}". The second is now current, and the first is in its history. To keep them apart, save one with --id.`,
    zh: `${first} 和 ${second} 的 id 都是“${id}”。后者成为当前内容，前者保留在历史中。如需分开保存，请对其中一个使用 --id。`,
  };
}

function tally(results: readonly Imported[]): Message {
  const saved = results.filter(({ outcome }) => outcome?.changed).length;
  const failed = results.filter(({ outcome }) => !outcome).length;
  const unchanged = results.length - saved - failed;
  const faulty = results.filter(({ outcome, diagnostics }) => outcome && hasErrors(diagnostics)).length;
  return {
    en: `${plural(results.length, "skill")}: ${saved} saved, ${unchanged} unchanged, ${failed} failed.${faulty ? ` Lint found errors in ${faulty}: see skillz lint.` : ""}`,
    zh: `${results.length} 个技能：已保存 ${saved} 个，无变化 ${unchanged} 个，失败 ${failed} 个。${faulty ? `其中 ${faulty} 个有 lint 错误，详见 skillz lint。` : ""}`,
  };
}
