import { type ArgsSchema, type ParsedArgv, type ResolvedArgs, rawArgs, resolveArgs } from "./args.ts";
import { type Reading, readArgv } from "./argv.ts";
import { UserInputError } from "./errors.ts";
import { commandHelp, routerHelp } from "./help.ts";
import { handleCliError } from "./output.ts";
import { didYouMean } from "./suggest.ts";

type NoArgs = Record<never, never>;

/** The common arguments that a command does not declare again. */
type Inherited<C, S> = string extends keyof S ? C : { [K in keyof C as K extends keyof S ? never : K]: C[K] };

export interface CommandSpec<S extends ArgsSchema = ArgsSchema, C extends ArgsSchema = ArgsSchema> {
  name: string;
  /** Shown by `--help`. */
  description: string;
  /** An argument here replaces a common one of the same name. */
  args?: S;
  /** Whatever it throws is printed as JSON, with exit code 1. Its result is awaited and ignored. */
  handler(args: Inherited<ResolvedArgs<C>, S> & ResolvedArgs<S>, raw: ParsedArgv): unknown;
}

export interface RouterOptions<C extends ArgsSchema = ArgsSchema> {
  name: string;
  description?: string;
  /** Arguments that every command takes. */
  commonArgs?: C;
}

export interface Router<C extends ArgsSchema = ArgsSchema> {
  command<S extends ArgsSchema = NoArgs>(spec: CommandSpec<S, C>): Router<C>;
  /** Runs the command that `argv` names. A failure sets `process.exitCode`; it neither rejects nor exits. */
  run(argv: readonly string[]): Promise<void>;
}

/** A command line with subcommands, typed arguments, `--help` and errors as JSON. */
export function createRouter<C extends ArgsSchema = NoArgs>(options: RouterOptions<C>): Router<C> {
  const commands: CommandSpec[] = [];
  const router: Router<C> = {
    command(spec): Router<C> {
      commands.push(spec as unknown as CommandSpec);
      return router;
    },
    async run(argv): Promise<void> {
      try {
        await dispatch(options, commands, argv);
      } catch (error) {
        handleCliError(error);
      }
    },
  };
  return router;
}

function dispatch(options: RouterOptions, commands: readonly CommandSpec[], argv: readonly string[]): unknown {
  const { commonArgs = {} } = options;
  // Where the command stands depends on which flags take a value, and that on the command: so each gets a try.
  const [chosen] = commands
    .filter(({ name }) => argv.includes(name))
    .map((command) => {
      const schema = { ...commonArgs, ...command.args };
      return { command, schema, reading: readArgv(argv, schema) };
    })
    .filter(({ command, reading }) => reading.positionals[0] === command.name)
    .sort(
      (a, b) => Number(stumbles(a.reading)) - Number(stumbles(b.reading)) || a.reading.commandAt - b.reading.commandAt,
    );
  if (!chosen) return process.stderr.write(helpOrRefuse(options, commands, argv));

  const { command, schema, reading } = chosen;
  if (reading.wantsHelp) return process.stderr.write(commandHelp(options, command, schema));
  if (reading.problem) throw new UserInputError(reading.problem.message);
  return command.handler(resolveArgs(schema, reading.given), rawArgs(schema, reading.given, reading.positionals));
}

/** Whether a mistake comes before the command, which makes its position doubtful. */
function stumbles({ problem, commandAt }: Reading): boolean {
  return problem !== undefined && problem.at < commandAt;
}

/** For a line that names no command: the general help if that is what it asks for, else the error. */
function helpOrRefuse(options: RouterOptions, commands: readonly CommandSpec[], argv: readonly string[]): string {
  const { commonArgs = {} } = options;
  const common = readArgv(argv, commonArgs);
  const anyArgs = Object.fromEntries(commands.flatMap(({ args = {} }) => Object.entries(args)));
  const reading = readArgv(argv, { ...anyArgs, ...commonArgs });
  const [word] = reading.positionals;
  const asksForHelp = common.wantsHelp || (!reading.problem && reading.given.size === 0);
  if (word === undefined && asksForHelp) return routerHelp(options, commands, commonArgs);
  if (reading.problem && stumbles(reading)) throw new UserInputError(reading.problem.message);

  const names = commands.map(({ name }) => name);
  const mistake =
    word === undefined ? "Missing command." : `Unknown command ${JSON.stringify(word)}.${didYouMean(word, names)}`;
  throw new UserInputError(`${mistake} Commands: ${names.join(", ")}.`);
}
