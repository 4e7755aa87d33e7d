// What install shows before it writes, and what it asks where somebody is at the terminal.
import { isatty } from "node:tty";
import { escapeTerminal, oneLine } from "../../lib/core/escape.ts";
import type { InstallRequest } from "../../lib/install/install-many.ts";
import { isRisk } from "../../lib/install/review.ts";
import { reviewLines } from "../../lib/report/install.ts";
import type { Context } from "./command.ts";
import { Interrupted } from "./progress.ts";

const MAX_HINT_LENGTH = 70;
const SIGINT_EXIT_CODE = 130;

/** A job in CI may be given a terminal that nobody watches. */
function isAttended({ terminal, env }: Context): boolean {
  return isatty(0) && terminal.streams.stderr.isTTY === true && !env.CI;
}

/** The progress bar may stand on the line. */
function clearLine({ env }: Context): void {
  if (process.stderr.isTTY && env.TERM !== "dumb") process.stderr.write("\r\x1b[K");
}

export function fetchPrompts(context: Context): Pick<InstallRequest, "mayPrompt" | "onFetch"> {
  if (!isAttended(context)) return {};
  const onFetch = (url: string): void => {
    clearLine(context);
    context.terminal.note({ en: `Fetching ${url}`, zh: `正在获取 ${url}` });
  };
  return { mayPrompt: true, onFetch };
}

export function installPrompts(context: Context, dryRun: boolean): Pick<InstallRequest, "choose" | "onReview"> {
  if (context.json) return {};
  const { terminal, view } = context;
  const asks = isAttended(context) && context.env.TERM !== "dumb";
  const output = process.stderr;

  const choose: InstallRequest["choose"] = async (source, offered) => {
    const { autocompleteMultiselect } = await import("@clack/prompts");
    const chosen = await autocompleteMultiselect({
      message: view.say({ en: `Which skills of ${source}?`, zh: `要安装 ${source} 中的哪些技能？` }),
      options: offered.map((skill) => ({
        value: skill,
        label: escapeTerminal(oneLine(skill.name)),
        hint: escapeTerminal(oneLine(skill.description ?? skill.path).slice(0, MAX_HINT_LENGTH)),
      })),
      required: true,
      output,
    });
    if (!Array.isArray(chosen)) throw new Interrupted(SIGINT_EXIT_CODE);
    return chosen;
  };

  const onReview: InstallRequest["onReview"] = async (review) => {
    const lines = reviewLines(review, view);
    if (lines.length > 0) clearLine(context);
    terminal.show(lines);
    if (!asks || dryRun || review.origin.kind !== "remote" || !review.diagnostics.some(isRisk)) return true;
    const { confirm } = await import("@clack/prompts");
    const answer = await confirm({
      message: view.say({ en: `Install ${review.name} all the same?`, zh: `仍要安装 ${review.name} 吗？` }),
      active: view.say({ en: "Yes", zh: "是" }),
      inactive: view.say({ en: "No", zh: "否" }),
      initialValue: false,
      output,
    });
    // The prompt takes Ctrl-C as a key, so it is passed on, to stop the skills after this one too.
    if (typeof answer !== "boolean") process.emit("SIGINT");
    return answer === true;
  };

  return { choose: asks ? choose : undefined, onReview };
}
