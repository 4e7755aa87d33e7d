import * as v from "valibot";
import { oneLine, shorten } from "../../core/escape.ts";
import type { Activation } from "../../hosts/traits.ts";
import { type Model, ModelError, type ModelRequest, stopError, type ToolCall, type Turn } from "../../model/model.ts";
import { defineTool, describeTool, textInput } from "../../tools/tool.ts";
import type { Call, OfferedCatalog } from "../agent.ts";

const MAX_TURNS = 8;

/** What the model is told after a call. It is for a model, so it is never translated. */
const RESULTS = {
  loaded: "Loaded. Its instructions apply once the work starts. Load another skill if the request also needs one.",
  unknown: "No listed skill matches that, and nothing else can be opened yet.",
  noTool: "That tool is not available yet.",
};

/** All that a run sends, but for its prompt. */
interface DecisionSetup extends Omit<ModelRequest, "turns"> {
  readonly results: typeof RESULTS;
}

/** The tool that loads a skill, under the names that the host gives it. It gives the listed skill's name, if any. */
function skillTool({ tool, parameter, takes }: Activation) {
  const byName = takes === "name";
  return defineTool({
    name: tool,
    description: byName ? "Loads the instructions of a skill." : "Reads a file.",
    input: v.object({ [parameter]: textInput(byName ? "The skill's name." : "The file's path.") }),
    run({ listed }: OfferedCatalog, input): string | undefined {
      const typed = input[parameter]?.trim() ?? "";
      const entries = [...listed.values()];
      // A model often makes a relative path absolute.
      if (!byName) return entries.find(({ location }) => `/${typed}`.endsWith(`/${location}`))?.skill.name;
      const folded = typed.replace(/^[/$]/, "").toLowerCase();
      return (listed.get(typed) ?? entries.find(({ skill }) => skill.name.toLowerCase() === folded))?.skill.name;
    },
  });
}

export function decisionSetup({ text, activation }: OfferedCatalog): DecisionSetup {
  // Left to do the work, a model would spend tokens on it and have long answers cut off.
  const brevity = "The work itself starts later. For now, end your turn with a sentence or two on how you will begin.";
  return {
    system: `You are an agent that helps a user with their work.\n\n${text.trim()}\n\n${brevity}`,
    tools: [describeTool(skillTool(activation))],
    results: RESULTS,
  };
}

/** The listed skill that a call loads, if any. */
function skillLoadedBy(
  { name, input }: ToolCall,
  catalog: OfferedCatalog,
  onUnknown: Call["onUnknownSkill"],
): string | undefined {
  const tool = skillTool(catalog.activation);
  if (name !== tool.name || !v.is(tool.input, input)) return undefined;
  const loaded = tool.run(catalog, input);
  const { parameter, takes } = catalog.activation;
  // A tool that reads files has other uses, so only a name can be a failed attempt to load.
  if (loaded === undefined && takes === "name") onUnknown?.(input[parameter] ?? "");
  return loaded;
}

interface DecisionRequest {
  readonly catalog: OfferedCatalog;
  readonly setup: DecisionSetup;
  /** The skill under test. Once it is loaded, the rest of the conversation can change nothing. */
  readonly skill: string;
  readonly prompt: string;
}

/** Holds one conversation, and gives the skills that the model loaded, in order. Throws where it did not decide. */
export async function decide(
  model: Model,
  { catalog, setup: { results: texts, ...request }, skill, prompt }: DecisionRequest,
  { signal, onUnknownSkill }: Call,
): Promise<string[]> {
  const loaded = new Set<string>();
  let lastMadeUp: string | undefined;
  let turns: Turn[] = [{ role: "user", text: prompt }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const reply = await model.send({ ...request, turns }, signal);
    const error = stopError(reply);
    if (error) throw error;
    const madeUp: string[] = [];
    const names = reply.calls.map((call) => skillLoadedBy(call, catalog, (name) => madeUp.push(name)));
    for (const name of madeUp) onUnknownSkill?.(name);
    // A model that repeats a call which has just failed goes on doing so, and each turn is paid for.
    const onlyMadeUp = reply.calls.length === 1 ? madeUp[0] : undefined;
    if (onlyMadeUp !== undefined && onlyMadeUp === lastMadeUp) throw keepsAskingFor(onlyMadeUp);
    lastMadeUp = onlyMadeUp;
    // The model has decided once it makes no call, or only loads skills that it has loaded before.
    const hasDecided = names.every((name) => name !== undefined && loaded.has(name));
    for (const name of names) if (name !== undefined) loaded.add(name);
    if (hasDecided || loaded.has(skill)) return [...loaded];
    const results = reply.calls.map(({ id: callId, name }, index) => {
      if (names[index] !== undefined) return { callId, text: texts.loaded };
      return { callId, text: name === catalog.activation.tool ? texts.unknown : texts.noTool, isError: true };
    });
    turns = [...turns, { role: "assistant", reply }, { role: "tool", results }];
  }
  throw new ModelError("undecided", {
    en: `The model was still calling tools after ${MAX_TURNS} turns.`,
    zh: `${MAX_TURNS} 轮之后模型仍在调用工具。`,
  });
}

function keepsAskingFor(name: string): ModelError {
  const shown = shorten(oneLine(name), 64);
  return new ModelError("undecided", {
    en: `The model keeps asking for "${shown}", but no skill has such a name.`,
    zh: `模型反复请求“${shown}”，但没有技能叫这个名字。`,
  });
}
