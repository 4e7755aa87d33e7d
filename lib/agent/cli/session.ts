// One run of an installed agent, from its start to the end of all its processes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as v from "valibot";
import { UsageError } from "../../core/errors.ts";
import { quoteShell } from "../../core/escape.ts";
import { withoutRepositoryVariables } from "../../core/git-settings.ts";
import { onExit } from "../../core/on-exit.ts";
import type { Environment } from "../../core/platform.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../../core/process.ts";
import { withScratch } from "../../core/scratch.ts";
import { ModelError, type Usage } from "../../model/model.ts";
import type { Call } from "../agent.ts";
import type { Conversation } from "./conversation.ts";
import { type Driver, type Setting, USAGE_FILE } from "./driver.ts";
import { agentFailure, notUnderstood } from "./failures.ts";
import type { InstalledCli } from "./installed.ts";
import { withAddedFiles } from "./repository.ts";
import { endStrays, newMarker } from "./strays.ts";

/** Some agents retry for many minutes, even with a refused login. A login that only had to be renewed works by then. */
const RETRIES = { fatal: 3, other: 6 } as const;
const KEPT_BYTES = 2048;
const LISTING_SECONDS = 240;

export interface Cli extends InstalledCli {
  /** Undefined leaves the choice to the agent. */
  readonly model: string | undefined;
  /** For a probe or a question. A task has its own. */
  readonly seconds: number;
}

export interface Session extends Pick<Setting, "access" | "repository" | "twins"> {
  readonly prompt: string;
  readonly seconds: number;
  /** For the agent's commands: a task's variables, and the folders that lead their PATH. */
  readonly variables?: Environment | undefined;
  readonly programFolders?: readonly string[] | undefined;
  /** Asked after each line. */
  isEnough?(): boolean;
}

export type SessionEnding = "finished" | "enough" | "time";

/** Fills in `conversation`. Throws where the agent fails or ends early, and the signal's reason once it is aborted. */
export function converse(cli: Cli, session: Session, conversation: Conversation, call: Call): Promise<SessionEnding> {
  return withScratch(async (scratch) => {
    const launch = cli.driver.launch(prepareSetting(cli, session, scratch));
    for (const [name, text] of Object.entries(launch.scratchFiles ?? {})) writeFileSync(join(scratch, name), text);
    const early = new AbortController();
    let isEnough = false;
    const onLine: ProcessOptions["onLine"] = (line, stream) => {
      // An agent that is being stopped reports that as a failure.
      if (early.signal.aborted) return;
      if (stream === "stdout") conversation.readOutput(line);
      else conversation.readError(line);
      isEnough = session.isEnough?.() ?? false;
      if (isEnough || conversation.failure !== undefined || hasRetriedEnough(cli, conversation)) early.abort();
    };
    const result = await withAddedFiles(session.repository, launch.repositoryFiles ?? {}, () =>
      start(cli, launch.args, launch.env, {
        cwd: session.repository,
        input: session.prompt,
        signal: AbortSignal.any([call.signal, early.signal]),
        timeoutMs: session.seconds * 1000,
        keptBytes: KEPT_BYTES,
        onLine,
      }),
    );
    call.signal.throwIfAborted();
    conversation.usage ??= readUsageFile(cli.driver, scratch);
    if (conversation.turns > 0) call.onUsage?.(conversation.usage);
    return isEnough ? "enough" : endingOf(cli, conversation, result);
  });
}

/** The skills that a driver's own command lists in a repository. Undefined where its output names none. */
export function listSkills(cli: Cli, repository: string, signal: AbortSignal): Promise<string[] | undefined> {
  return withScratch(async (scratch) => {
    const { listing, launch } = cli.driver;
    if (!listing) return undefined;
    const { env } = launch(prepareSetting(cli, { access: "read", repository, twins: [] }, scratch));
    const options = { cwd: repository, signal, timeoutMs: LISTING_SECONDS * 1000 };
    const { code, stdout } = await start(cli, listing.args, env, options);
    signal.throwIfAborted();
    return code === 0 ? listing.read(stdout) : undefined;
  });
}

function prepareSetting({ env, model }: Cli, session: Omit<Session, "prompt" | "seconds">, scratch: string): Setting {
  const { access, repository, twins, programFolders = [] } = session;
  const setting = { access, repository, twins, scratch, env, model };
  if (access === "read") return { ...setting, variables: {} };
  const variables = { PATH: [...programFolders, env.PATH].join(delimiter), ...session.variables };
  const variablesScript = join(scratch, "variables.sh");
  const exports = Object.entries(variables).map(([name, value = ""]) => `export ${quoteShell(`${name}=${value}`)}\n`);
  // The agent's launcher may be a bash script, which reads this too. Only a command is given as a string.
  const guard = 'case $- in *c*) ;; *) [ -n "$BASH_ENV" ] && return ;; esac\nunset BASH_ENV\n';
  writeFileSync(variablesScript, guard + exports.join(""));
  return { ...setting, variables, variablesScript };
}

async function start(
  { program, env }: Cli,
  args: readonly string[],
  own: Environment | undefined,
  options: ProcessOptions,
): Promise<ProcessResult> {
  options.signal?.throwIfAborted();
  const marker = newMarker();
  // OpenCode takes PWD over the real working folder.
  const whole = { ...withoutRepositoryVariables(env), PWD: options.cwd, NO_COLOR: "1", ...own, ...marker };
  const forget = onExit(() => endStrays(marker));
  try {
    return await runProcess({ program, env: whole }, args, { ...options, capture: true });
  } finally {
    forget();
    endStrays(marker);
  }
}

function hasRetriedEnough(cli: Cli, { retries }: Conversation): boolean {
  if (retries.length < RETRIES.fatal) return false;
  return retries.length >= RETRIES.other || agentFailure(cli, retries.at(-1) ?? "") instanceof UsageError;
}

function readUsageFile({ usageFile }: Driver, scratch: string): Usage | undefined {
  const path = join(scratch, USAGE_FILE);
  if (!usageFile || !existsSync(path)) return undefined;
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), usageFile), readFileSync(path, "utf8"));
  return parsed.success ? parsed.output : undefined;
}

function endingOf(cli: Cli, conversation: Conversation, { code, stderr, stopped }: ProcessResult): SessionEnding {
  const { failure = conversation.retries.at(-1), isFinished, misread, unknown } = conversation;
  if (failure !== undefined) throw agentFailure(cli, failure);
  if (stopped === "output") {
    throw new ModelError("reply_too_large", {
      en: `${cli.title} printed a line of more than 32 MiB.`,
      zh: `${cli.title} 输出了超过 32 MiB 的一行。`,
    });
  }
  if (misread !== undefined) throw notUnderstood(cli, misread);
  if (isFinished && !conversation.reply && unknown !== undefined) throw notUnderstood(cli, unknown);
  // A hook of the user's can end a turn before the model has been asked.
  if (isFinished && conversation.turns === 0) {
    throw new ModelError("agent_failed", {
      en: `${cli.title} ended its turn with no reply from the model.`,
      zh: `${cli.title} 在模型没有任何回复的情况下结束了本轮对话。`,
    });
  }
  if (isFinished) return "finished";
  if (stopped === "time") return "time";
  if (code === 0 && unknown !== undefined) throw notUnderstood(cli, unknown);
  // Before its first event, all that an agent says is why it cannot start. Later its stderr is a log.
  const lines = stderr.split("\n").filter((line) => /^\S/.test(line));
  const said = lines.slice(conversation.turns > 0 ? -1 : -6).join(" ");
  throw agentFailure(cli, said || `exit ${code}, with no end to its turn`);
}

export function tookTooLong({ title }: Cli, seconds: number): ModelError {
  return new ModelError("timeout", {
    en: `${title} did not finish within ${seconds} s.`,
    zh: `${title} 未能在 ${seconds} 秒内完成。`,
  });
}
