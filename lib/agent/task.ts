// What both kinds of agent say of a task.
import { type Message, plural } from "../core/locale.ts";
import type { AgentTask, WorkEnding } from "./agent.ts";

const LISTED_INPUTS = 100;

export function taskPrompt({ prompt, inputs }: AgentTask): string {
  if (inputs.size === 0) return prompt;
  const more = inputs.size > LISTED_INPUTS ? `, and ${inputs.size - LISTED_INPUTS} more` : "";
  return `${prompt.trimEnd()}\n\nFiles in the working folder: ${JSON.stringify([...inputs.keys()].slice(0, LISTED_INPUTS))}${more}`;
}

function unfinished({ en, zh }: Message): WorkEnding {
  return { reply: "", limit: { en: `The agent did not finish within ${en}.`, zh: `智能体未能在 ${zh}内完成。` } };
}

export const outOfTime = ({ seconds }: AgentTask): WorkEnding =>
  unfinished({ en: `${seconds} s`, zh: `${seconds} 秒` });

export const outOfTurns = ({ maxTurns }: AgentTask): WorkEnding =>
  unfinished({ en: plural(maxTurns, "turn"), zh: `${maxTurns} 轮` });
