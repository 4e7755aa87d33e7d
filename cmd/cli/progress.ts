import { SkillzError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import type { Context } from "./command.ts";

/** What a long job in lib/ takes to be watched and stopped. */
export interface Watch {
  readonly signal: AbortSignal;
  onProgress(done: number, total: number): void;
  note(message: Message): void;
}

const BAR_CELLS = 24;
const CLEAR_LINE = "\r\x1b[K";
const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

/** Ends a command with the exit code that a shell gives to a process killed by that signal. */
export class Interrupted extends SkillzError {
  readonly exitCode: number;

  constructor(exitCode: number, hint?: Message) {
    super("interrupted", { en: "Interrupted.", zh: "已中断。" }, { hint });
    this.exitCode = exitCode;
  }
}

/**
 * Runs a job under a progress bar. Ctrl-C aborts its signal with an Interrupted that carries `resumeHint`, so that
 * the job can tidy up; a second Ctrl-C ends the process at once.
 */
export async function withProgress<T>(
  context: Context,
  { label, resumeHint }: { readonly label: Message; readonly resumeHint?: Message | undefined },
  job: (watch: Watch) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const stopListening = Object.entries(EXIT_CODES).map(([name, exitCode]) => {
    function listener(): void {
      // Dying of the signal itself would leave the job's programs running.
      if (controller.signal.aborted) process.exit(exitCode);
      controller.abort(new Interrupted(exitCode, resumeHint));
    }
    process.on(name, listener);
    return () => process.off(name, listener);
  });
  const bar = progressBar(context, label);
  try {
    const { terminal } = context;
    const note = (message: Message): void => {
      bar.clear();
      terminal.note(message);
    };
    return await job({ signal: controller.signal, onProgress: bar.draw, note });
  } finally {
    bar.clear();
    for (const stop of stopListening) stop();
  }
}

/** On a terminal, one line that is redrawn. In a log, a plain line now and then, to show that the job is alive. */
function progressBar({ terminal, quiet, env }: Context, label: Message) {
  const { stderr } = terminal.streams;
  const live = !quiet && stderr.isTTY && env.TERM !== "dumb";
  let drawnAt = live ? Number.NEGATIVE_INFINITY : performance.now();
  return {
    draw(done: number, total: number): void {
      if (performance.now() - drawnAt < (live ? 50 : 15_000)) return;
      drawnAt = performance.now();
      const count = `${terminal.say(label)} ${done}/${total}`;
      // A line that wraps cannot be redrawn.
      const cells = Math.max(0, Math.min(BAR_CELLS, (stderr.columns || 80) - Bun.stringWidth(count) - 2));
      const filled = Math.floor((cells * done) / Math.max(total, done, 1));
      if (live) stderr.write(`${CLEAR_LINE}${"█".repeat(filled)}${"░".repeat(cells - filled)} ${count}`);
      else terminal.note(count);
    },
    clear(): void {
      if (live) stderr.write(CLEAR_LINE);
    },
  };
}
