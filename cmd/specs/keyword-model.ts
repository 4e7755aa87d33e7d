// A model whose decisions depend on the descriptions, for the tests of what a new description changes.
import type { Answer, MockRequest } from "../../lib/model/fixtures/mock.ts";
import type { Tree } from "./harness.ts";

/** Loads the first skill whose description holds the prompt's first word. */
export function byKeyword({ system, prompt, history }: MockRequest): Answer {
  const listed = [...system.matchAll(/<name>\s*(.*?)\s*<\/name>\s*<description>(.*?)<\/description>/gs)];
  const name = listed.find(([, , description]) => description?.includes(prompt.split(" ")[0] ?? ""))?.[1];
  return name && history.length === 0 ? { calls: [{ name: "load_skill", input: { name } }] } : { text: "I begin." };
}

export const described = (name: string, description: string): Tree => ({
  [`${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\nDo it.\n`,
});

export const prompted = (name: string, positives: unknown[], negatives: unknown[] = [], more = {}): Tree => ({
  [`${name}/SKILL.test.yaml`]: JSON.stringify(
    { triggering: { should_activate: positives, should_not_activate: negatives, ...more } },
    null,
    1,
  ),
});
