import { sha256 } from "../../core/files.ts";
import type { Model } from "../../model/model.ts";
import type { Agent, Call } from "../agent.ts";
import { ask } from "./ask.ts";
import { decide, decisionSetup } from "./decide.ts";
import { work } from "./work.ts";

/** A model's API as an agent: skillz supplies the prompt and the tools. */
export function modelAgent(model: Model): Agent {
  const { provider, endpoint, id, concurrency } = model;
  const reportingTo = ({ onUsage }: Call): Model => ({
    ...model,
    async send(request, signal) {
      const reply = await model.send(request, signal);
      onUsage?.(reply.usage);
      return reply;
    },
  });
  return {
    provider,
    id,
    concurrency,
    probe(catalog, skill) {
      const setup = decisionSetup(catalog);
      return {
        digest: sha256(JSON.stringify([provider, endpoint, id, setup, skill])),
        decide: (prompt, call) => decide(reportingTo(call), { catalog, setup, skill, prompt }, call),
      };
    },
    work: (request, log, call) => work(reportingTo(call), request, log, call.signal),
    ask: (question, call) => ask(reportingTo(call), question, call.signal),
  };
}
