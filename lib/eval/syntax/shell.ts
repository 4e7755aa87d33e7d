import { availableParallelism } from "node:os";
import { mapConcurrently } from "../../core/pool.ts";
import {
  missingInterpreter,
  PARSED,
  type ParserSettings,
  type ParseVerdict,
  runInterpreter,
  type ScriptParser,
  tooOldInterpreter,
} from "./parser.ts";
import { readScriptText, type ShippedScript } from "./scripts.ts";

/** `-n` reads commands and runs none. A script can turn on extglob only by running, so it is on from the start. */
const PARSE_ONLY: Readonly<Record<string, readonly string[]>> = { bash: ["-O", "extglob", "-n"], zsh: ["-f", "-n"] };
/** The forms are `bash: line 3: …`, `sh: 3: …` and `zsh:3: …`. */
const COMPLAINT = /^.*?(?:line |: ?)(\d+): (?!warning:)(.*)/m;
/** What the Bash 3.2 of macOS cannot parse. */
const BASH_4 = /;;?&|&>>|\|&|\bcoproc\b|\[\[.* -v |\{\w+\}[<>]/;

/** A shell parses one script for each start. */
export const parseShell: ScriptParser = (interpreter, scripts, settings) =>
  mapConcurrently(scripts, (script) => parseOne(interpreter, script, settings), {
    concurrency: availableParallelism(),
    signal: settings.signal,
  });

async function parseOne(shell: string, script: ShippedScript, settings: ParserSettings): Promise<ParseVerdict> {
  const source = readScriptText(script);
  const result = await runInterpreter(shell, PARSE_ONLY[shell] ?? ["-n"], source, settings);
  if (!result || result.stopped || result.code > 125) return missingInterpreter(shell);
  // Bash exits with 0 after a mistake inside [[ ]].
  const [, at, complaint] = COMPLAINT.exec(result.stderr) ?? [];
  if (result.code === 0 && !complaint) return PARSED;
  const lines = source.trimEnd().split("\n");
  const line = Math.min(Number(at ?? 1), lines.length);
  if (shell === "bash" && BASH_4.test(lines[line - 1] ?? "")) {
    const version = await runInterpreter(shell, ["--version"], "", settings);
    if (/ 3\.\d/.test(version?.stdout.split("\n")[0] ?? "")) return tooOldInterpreter(script, "Bash 4", "Bash 3");
  }
  const isBash = shell === "sh" && (await parseOne("bash", script, settings)).kind === "parsed";
  const remedy = {
    en: "Bash accepts it: make the first line #!/usr/bin/env bash.",
    zh: "Bash 可以解析它：请把第一行改为 #!/usr/bin/env bash。",
  };
  const text = complaint ?? result.stderr.trim().split("\n")[0] ?? "";
  return { kind: "fault", by: shell, text, line, remedy: isBash ? remedy : undefined };
}
