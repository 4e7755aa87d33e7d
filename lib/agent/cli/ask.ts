import * as v from "valibot";
import { describeTool } from "../../tools/tool.ts";
import type { Call, Question } from "../agent.ts";
import { Conversation } from "./conversation.ts";
import { withRepository } from "./repository.ts";
import { type Cli, converse, tookTooLong } from "./session.ts";

const TRIES = 2;

/** Agents attach the file that `@path` names, and load the skill that `$name` names. JSON can spell both otherwise. */
const withoutMentions = (text: string): string =>
  text.replace(/(?<=^|[\s"'(]|\\n)(?:@|\$(?=[a-z]))/g, (sign) => (sign === "@" ? "\\u0040" : "\\u0024"));

/** The agent answers with JSON in its reply, in an empty repository where it can only read. */
export async function ask<Input extends Record<string, unknown>, Answer>(
  cli: Cli,
  { instructions, prompt, form, wanted, accept }: Question<Input, Answer>,
  call: Call,
): Promise<Answer | undefined> {
  const schema = JSON.stringify(describeTool(form).parameters);
  const format = `Use no tool. Reply with ${wanted}, as one JSON object of this schema (${form.name}) and nothing else: ${schema}`;
  const text = `${instructions}\n\n${format}\n\nThe user's message follows.\n\n${withoutMentions(prompt)}`;
  const answerSchema = v.pipe(v.string(), v.parseJson(), v.any(), form.input);
  for (let tried = 0; tried < TRIES; tried++) {
    const conversation = new Conversation(cli.driver);
    const session = { access: "read", prompt: text, seconds: cli.seconds, twins: [] } as const;
    const ending = await withRepository(new Map(), (repository) =>
      converse(cli, { ...session, repository }, conversation, call),
    );
    if (ending === "time") throw tookTooLong(cli, cli.seconds);
    // A model often puts a fence or a sentence around it.
    const { reply } = conversation;
    const parsed = v.safeParse(answerSchema, reply.slice(reply.search(/\{\s*"/), reply.lastIndexOf("}") + 1));
    const answer = accept(parsed.success ? [parsed.output] : []);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
