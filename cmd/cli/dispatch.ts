import { COMMANDS } from "skillz:commands";
import { errorJson, SkillzError, toSkillzError, UsageError } from "../../lib/core/errors.ts";
import { closest } from "../../lib/core/suggest.ts";
import { VERSION } from "../../lib/core/version.ts";
import { ConfigError } from "../../lib/source/config.ts";
import { countProblem, didYouMeanCommand, parseCommandLine } from "./arguments.ts";
import { type Context, GLOBAL_FLAGS, VERSION_FLAGS } from "./command.ts";
import { createContext, type System } from "./context.ts";
import { Interrupted } from "./progress.ts";
import { deliverReport, planOutput } from "./report-output.ts";

/** Runs one command line and gives its exit code. Nothing is thrown past here. */
export async function dispatch(argv: readonly string[], system: System): Promise<number> {
  const line = argv[0] === "help" ? [...argv.slice(1), "--help"] : argv;
  const words = parseCommandLine(line, GLOBAL_FLAGS).args;
  const name = nameIn(words) ?? (await nameAfterFlags(line, words));
  const command = name && (await COMMANDS.get(name)?.())?.default;
  const parsed = parseCommandLine(line, { ...(command ? command.flags : {}), ...GLOBAL_FLAGS });
  const { context, problem } = createContext(system, parsed.flags);
  try {
    if (!command) return await withoutCommand(context, words, line);
    if (parsed.flags.help) {
      context.terminal.print((await import("./help.ts")).commandHelp(context.terminal, name, command));
      return 0;
    }
    const args = parsed.args.slice(name.split(" ").length);
    const misuse = parsed.problem ?? countProblem(args, command.usage);
    if (misuse) throw pointingToHelp(misuse, `skillz ${name}`);
    if (problem && !(command.toleratesBadConfig && problem instanceof ConfigError)) throw problem;
    const output = planOutput(context, command, parsed.flags as object);
    const report = await command.run(context, args, parsed.flags as never);
    const reporter = await command.reporter?.();
    return reporter && report ? deliverReport(context, output, reporter, report) : 0;
  } catch (error) {
    return reportFailure(context, error);
  }
}

function nameIn(words: readonly string[]): string | undefined {
  return [words.slice(0, 2).join(" "), words[0] ?? ""].find((candidate) => COMMANDS.has(candidate));
}

/** In `skillz --model x trigger`, only the command knows that `x` is a flag's value. */
async function nameAfterFlags(line: readonly string[], words: readonly string[]): Promise<string | undefined> {
  for (const name of words.flatMap((_, index) => nameIn(words.slice(index)) ?? [])) {
    const flags = (await COMMANDS.get(name)?.())?.default.flags;
    if (nameIn(parseCommandLine(line, { ...flags, ...GLOBAL_FLAGS }).args) === name) return name;
  }
  return undefined;
}

async function withoutCommand(context: Context, words: readonly string[], line: readonly string[]): Promise<number> {
  const { terminal, json } = context;
  const names = [...COMMANDS.keys()];
  const family = names.some((name) => name.startsWith(`${words[0]} `)) ? words[0] : undefined;
  if (words.length > (family ? 1 : 0)) {
    const typed = words.slice(0, family ? 2 : 1).join(" ");
    const meant = closest(typed, family ? names : [...names.map((name) => name.split(" ")[0] ?? name), "version"]);
    const wording = { en: `Unknown command "${typed}".`, zh: `未知命令“${typed}”。` };
    const hint =
      meant === undefined ? undefined : didYouMeanCommand(`skillz ${meant === "version" ? "--version" : meant}`);
    throw pointingToHelp(new UsageError("bad_usage", wording, { hint }), family ? `skillz ${family}` : "skillz");
  }
  const { flags, problem } = parseCommandLine(line, { ...VERSION_FLAGS, ...GLOBAL_FLAGS });
  if (problem) throw pointingToHelp(problem, family ? `skillz ${family}` : "skillz");
  if (flags.version && json) terminal.json({ skillz: VERSION });
  else if (flags.version) terminal.print(VERSION);
  else terminal.print(await (await import("./help.ts")).overview(terminal, family));
  return 0;
}

function pointingToHelp(error: UsageError, command: string): UsageError {
  const hint = error.hint ?? { en: `See ${command} --help.`, zh: `请查看 ${command} --help。` };
  return new UsageError(error.code, error.wording, { hint });
}

function reportFailure({ terminal, env, json, locale }: Context, thrown: unknown): number {
  const error = toSkillzError(thrown);
  terminal.fail(error);
  if (env.SKILLZ_DEBUG && thrown instanceof Error && !(thrown instanceof SkillzError))
    terminal.complain(`${thrown.stack}`);
  if (json) terminal.json({ error: errorJson(error, locale) });
  return error instanceof Interrupted ? error.exitCode : error instanceof UsageError ? 2 : 1;
}
