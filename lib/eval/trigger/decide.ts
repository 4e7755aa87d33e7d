import { type Model, ModelError, type ModelRequest, stopError, type ToolCall, type Turn } from "../../model/model.ts";
import { isRecord } from "../spec/data-file.ts";
import type { Lineup } from "./lineup.ts";

const MAX_TURNS = 8;

/** What the model is told after a call. It is for a model, so it is never translated. */
const RESULTS = {
  loaded: "Loaded. Its instructions apply once the work starts. Load another skill if the request also needs one.",
  unknown: "No listed skill matches that, and nothing else can be opened yet.",
  noTool: "That tool is not available yet.",
};

/** All that a run sends, but for its prompt. */
export interface Script extends Omit<ModelRequest, "turns"> {
  readonly results: typeof RESULTS;
}

export function scriptOf({ text, activation: { tool, parameter, takes } }: Lineup): Script {
  // Left to do the work, a model would spend tokens on it and have long answers cut off.
  const brevity = "The work itself starts later. For now, end your turn with a sentence or two on how you will begin.";
  const [description, about] =
    takes === "name"
      ? ["Loads the instructions of a skill.", "The skill's name."]
      : ["Reads a file.", "The file's path."];
  const properties = { [parameter]: { type: "string", description: about } };
  return {
    system: `You are an agent that helps a user with their work.\n\n${text.trim()}\n\n${brevity}`,
    tools: [{ name: tool, description, parameters: { type: "object", properties, required: [parameter] } }],
    maxTokens: 8192,
    results: RESULTS,
  };
}

/** The listed skill that a call loads, if any. */
function skillLoadedBy({ name, input }: ToolCall, { activation, listed }: Lineup): string | undefined {
  const value = name === activation.tool && isRecord(input) ? input[activation.parameter] : undefined;
  if (typeof value !== "string") return undefined;
  const typed = value.trim();
  const entries = [...listed.values()];
  if (activation.takes === "location") {
    // A model often makes a relative path absolute.
    return entries.find(({ location }) => `/${typed}`.endsWith(`/${location}`))?.skill.name;
  }
  const folded = typed.replace(/^[/$]/, "").toLowerCase();
  return (listed.get(typed) ?? entries.find(({ skill }) => skill.name.toLowerCase() === folded))?.skill.name;
}

export interface Question {
  readonly lineup: Lineup;
  readonly script: Script;
  /** The skill under test. Once it is loaded, the rest of the conversation can change nothing. */
  readonly skill: string;
  readonly prompt: string;
}

/** Plays one conversation, and gives the skills that the model loaded, in order. Throws where it did not decide. */
export async function decide(
  send: Model["send"],
  { lineup, script: { results: texts, ...request }, skill, prompt }: Question,
  signal: AbortSignal,
): Promise<string[]> {
  const loaded = new Set<string>();
  let turns: Turn[] = [{ role: "user", text: prompt }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const reply = await send({ ...request, turns }, signal);
    const error = stopError(reply);
    if (error) throw error;
    const names = reply.calls.map((call) => skillLoadedBy(call, lineup));
    // With no call it has finished, and with only repeated ones it has made its choice.
    const settled = names.every((name) => name !== undefined && loaded.has(name));
    for (const name of names) if (name !== undefined) loaded.add(name);
    if (settled || loaded.has(skill)) return [...loaded];
    const results = reply.calls.map(({ id: callId, name }, index) => {
      if (names[index] !== undefined) return { callId, text: texts.loaded };
      return { callId, text: name === lineup.activation.tool ? texts.unknown : texts.noTool, isError: true };
    });
    turns = [...turns, { role: "assistant", reply }, { role: "tool", results }];
  }
  throw new ModelError("undecided", {
    en: `The model was still calling tools after ${MAX_TURNS} turns.`,
    zh: `${MAX_TURNS} 轮之后模型仍在调用工具。`,
  });
}
