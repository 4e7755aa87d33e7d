// The Syntax layer: the user's own interpreters parse each script that ships, and run none.
import type { Diagnostic } from "../../core/diagnostic.ts";
import { joinMessages } from "../../core/locale.ts";
import type { Environment } from "../../core/platform.ts";
import { withScratch } from "../../core/scratch.ts";
import { applyTargetSettings } from "../../lint/author-settings.ts";
import { withoutModelKeys } from "../../model/keys.ts";
import type { Skill } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import { emptyLayer, findingsLayer, type Layer, skippedLayer } from "../layers.ts";
import type { ParseVerdict, ScriptParser, SyntaxFault } from "./parser.ts";
import { readScriptText, readShippedScripts, type ScriptLanguage, type ShippedScript } from "./scripts.ts";

const PARSERS: Readonly<Record<ScriptLanguage, () => Promise<ScriptParser>>> = {
  python: async () => (await import("./python.ts")).parsePython,
  shell: async () => (await import("./shell.ts")).parseShell,
  javascript: async () => (await import("./javascript.ts")).parseJavaScript,
};

/** One process parses the scripts of many skills, up to this many bytes. */
const BATCH_BYTES = 16 * 2 ** 20;
/** Each makes an interpreter load a file before it looks at its arguments. */
const NO_PRELOADS = { NODE_OPTIONS: undefined, BASH_ENV: undefined, ENV: undefined };
const NO_SCRIPTS = emptyLayer({
  en: "no Python, shell or JavaScript file",
  zh: "没有 Python、shell 或 JavaScript 文件",
});

/** A layer for each skill, in order. */
export async function syntaxLayers(
  skills: readonly { readonly target: Target; readonly skill: Skill }[],
  env: Environment,
  signal: AbortSignal,
): Promise<Layer[]> {
  const listed = skills.map(({ target, skill }) => ({ target, scripts: readShippedScripts(skill) }));
  const all = listed.flatMap(({ scripts }) => scripts);
  if (all.length === 0) return skills.map(() => NO_SCRIPTS);
  const verdicts = new Map<ShippedScript, ParseVerdict | undefined>();
  await withScratch(async (cwd) => {
    const settings = { env: { ...withoutModelKeys(env), ...NO_PRELOADS }, cwd, signal };
    for (const batch of batchesOf(all)) {
      const [{ language, interpreter }] = batch;
      const parse = await PARSERS[language]();
      const found = await parse(interpreter, batch, settings);
      for (const [index, script] of batch.entries()) verdicts.set(script, found[index]);
    }
  });
  return listed.map(({ target, scripts }) => (scripts.length > 0 ? layerOf(target, scripts, verdicts) : NO_SCRIPTS));
}

type Batch = [ShippedScript, ...ShippedScript[]];

function* batchesOf(scripts: readonly ShippedScript[]): Generator<Batch> {
  for (const alike of Map.groupBy(scripts, ({ interpreter }) => interpreter).values()) {
    let bytes = 0;
    const batchNumber = ({ file }: ShippedScript): number => {
      bytes += file.size;
      return Math.floor(bytes / BATCH_BYTES);
    };
    yield* Map.groupBy(alike, batchNumber).values() as Iterable<Batch>;
  }
}

/** An error fails the layer. Otherwise it passes only where every script was judged. */
function layerOf(
  target: Target,
  scripts: readonly ShippedScript[],
  verdicts: ReadonlyMap<ShippedScript, ParseVerdict | undefined>,
): Layer {
  const judged = scripts.map((script) => ({ script, verdict: verdicts.get(script) }));
  const faults = judged.flatMap(({ script, verdict }) =>
    verdict?.kind === "fault" && !isTemplate(script, verdict) ? [faultDiagnostic(script, verdict)] : [],
  );
  const layer = findingsLayer(applyTargetSettings(target, faults));
  const skips = judged.flatMap(({ verdict }) => (verdict?.kind === "skipped" ? [verdict.reason] : []));
  if (layer.outcome === "fail" || skips.length === 0) return layer;
  const reasons = [...new Map(skips.map((reason) => [reason.en, reason])).values()];
  return skippedLayer(joinMessages(reasons, { en: "; ", zh: "；" }), layer.diagnostics);
}

const PLACEHOLDER = /(?<!\$)\{\{ ?[\w.-]+(?: ?\|[^{}]{1,80})? ?\}\}|\{%-? \w|<%[=-]? |<[A-Z][A-Z_]{2,60}>/;

/** Whether the parser stopped at a blank that is filled in before the file is used. */
function isTemplate(script: ShippedScript, { line }: SyntaxFault): boolean {
  const code = readScriptText(script).split("\n")[line - 1]?.slice(0, 2000) ?? "";
  return PLACEHOLDER.test(code.replace(/"[^"]*"|'[^']*'/g, ""));
}

function faultDiagnostic({ path }: ShippedScript, { by, text, line, column = 1, remedy }: SyntaxFault): Diagnostic {
  return {
    rule: "syntax-error",
    severity: remedy ? "warn" : "error",
    file: path,
    start: { line, column },
    message: { en: `${by} cannot parse the script: ${text}`, zh: `${by} 无法解析该脚本：${text}` },
    hint: remedy,
  };
}
