import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { nameOf } from "../../core/paths.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import type { RuleContext } from "../context.ts";
import { sharedAnalysis } from "../context.ts";
import { documentsOf } from "./documents.ts";
import { runsOf } from "./scripts.ts";

export interface DirectRun {
  readonly path: string;
  readonly range: Range;
  readonly executable: boolean;
}

/** The first place where each shipped script is run by its path alone, unless the body sets its mode itself. */
export const directRunsOf = sharedAnalysis((context): readonly DirectRun[] => {
  const runs = new Map<string, DirectRun>();
  const interpreted = new Set(runsOf(context).flatMap(({ mention, direct }) => (direct ? [] : mention.path)));
  for (const { mention, direct } of runsOf(context)) {
    const { path, range, place, start } = mention;
    // Where another command names the interpreter, a span without ./ is short for that command.
    if (place === "span" && interpreted.has(path) && !context.manifest.text.startsWith("./", start)) continue;
    const executable = context.skill.files.get(path)?.executable ?? (path === BUNDLE_FILE || undefined);
    if (direct && executable !== undefined && !runs.has(path)) runs.set(path, { path, range, executable });
  }
  if (runs.size === 0) return [];
  const chmods = [
    ...new Set(context.manifest.body.match(/\bchmod +(?:-R +)?(?:\w*\+x|0?7\d\d) [^\n`]{1,200}/g)),
  ].join();
  const all = /\*|-R/.test(chmods);
  const named = new Set(chmods.split(/[\s"'/,;]/));
  return [...runs.values()].filter(({ path }) => !all && !named.has(nameOf(path)));
});

const INTERPRETERS: Readonly<Record<string, string>> = {
  py: "python3",
  js: "node",
  mjs: "node",
  cjs: "node",
  rb: "ruby",
  pl: "perl",
  ts: "tsx",
  zsh: "zsh",
};

export function interpreterHint(context: RuleContext, path: string): Message {
  const text = documentsOf(context).find(({ file }) => file === path)?.text ?? "";
  const shebang = /^#! ?\S*\/(?:env +(?:-S +)?)?([\w. -]{1,40})/.exec(text)?.[1]?.trim();
  const command = `${shebang ?? INTERPRETERS[path.slice(path.lastIndexOf(".") + 1)] ?? "bash"} ${path}`;
  return { en: `Name the interpreter: ${command}`, zh: `请写明解释器：${command}` };
}
