// Whether an agent ran a command or a script. Reading it with `cat`, or quoting it in an `echo`, does not count.
import { type Call, parseCall } from "../../lint/commands/call.ts";
import { splitShell } from "../../lint/commands/shell.ts";

/** Each simple command of a line, also those that it hands to another shell, as Codex does with all of them. */
export function callsIn(line: string): Call[] {
  return splitShell(line, [0, line.length]).flatMap((words) => {
    const call = parseCall(words);
    const flag = /^(?:ba|z|da)?sh$/.test(call.program) ? call.args.findIndex(({ text }) => /^-\w*c$/.test(text)) : -1;
    const handed = flag === -1 ? undefined : call.args[flag + 1];
    return handed ? [call, ...callsIn(handed.text)] : [call];
  });
}

/** A script goes by its file's name, since each agent has the skill in another folder and may `cd` there. */
const nameOf = ({ script, program }: Call): string => script?.text.split(/[/\\]/).at(-1) ?? program;

/** Whether `line` runs the program or script of `wanted` with its arguments in that order, among any others. */
export function runs(line: string, wanted: Call): boolean {
  return callsIn(line).some((call) => {
    const given = call.args.flatMap(({ text }) => [text, ...(/^--[\w-]+=/.test(text) ? text.split(/=(.*)/s, 2) : [])]);
    let at = -1;
    const hasNext = ({ text }: Call["args"][number]): boolean => {
      at = given.findIndex((word, index) => index > at && (word === text || word.endsWith(`/${text}`)));
      return at !== -1;
    };
    return nameOf(call) === nameOf(wanted) && wanted.args.every(hasNext);
  });
}
