import * as v from "valibot";
import { type Model, stopError, type Turn } from "../../model/model.ts";
import { describeTool } from "../../tools/tool.ts";
import type { Question } from "../agent.ts";

const TRIES = 2;

/** The model answers by calling a tool. */
export async function ask<Input extends Record<string, unknown>, Answer>(
  model: Model,
  { instructions, prompt, form, wanted, accept }: Question<Input, Answer>,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const text = `Call ${form.name} once, with ${wanted}.`;
  const request = { system: `${instructions} ${text}`, tools: [describeTool(form)] };
  const turns: Turn[] = [{ role: "user", text: prompt }];
  for (let tried = 0; tried < TRIES; tried++) {
    const reply = await model.send({ ...request, turns }, signal);
    const unusable = stopError(reply);
    if (unusable) throw unusable;
    const answer = accept(reply.calls.flatMap(({ input }) => (v.is(form.input, input) ? [input] : [])));
    if (answer !== undefined) return answer;
    // No tool can be forced, so a model that answered in prose is asked once more.
    const results = reply.calls.map(({ id }) => ({ callId: id, text, isError: true }));
    if (results.length > 0) turns.push({ role: "assistant", reply }, { role: "tool", results });
    else if (reply.text) turns.push({ role: "assistant", reply }, { role: "user", text });
  }
  return undefined;
}
