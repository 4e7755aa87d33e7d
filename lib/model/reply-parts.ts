// Parts of a reply that the three APIs share. The SDKs check no shapes, and gateways and local servers vary.
import * as v from "valibot";

/** A count that is absent or no number costs the report a figure, and is no reason to lose the answer. */
export const tokenCount = v.fallback(v.pipe(v.number(), v.minValue(0)), 0);

/** Matches an item of a list whose type is none of those that skillz reads, such as thinking. It gives undefined. */
export const otherThan = (...types: string[]) =>
  v.pipe(
    v.object({ type: v.pipe(v.string(), v.notValues(types)) }),
    v.transform(() => undefined),
  );

const chunk = v.union([
  v.pipe(
    v.string(),
    v.transform((text) => ({ text })),
  ),
  v.object({ type: v.optional(v.picklist(["text", "output_text"])), text: v.string() }),
  v.object({ type: v.literal("refusal"), refusal: v.string() }),
  otherThan("text", "output_text", "refusal"),
]);

/** The content of a message in OpenAI's formats: a text, one chunk or a list of chunks. */
export const messageContent = v.pipe(
  v.nullish(v.union([v.array(chunk), chunk]), []),
  v.transform((content) => {
    const chunks = [content].flat().filter((one) => one !== undefined);
    return {
      text: chunks.map((one) => ("refusal" in one ? one.refusal : one.text)).join(""),
      refused: chunks.some((one) => "refusal" in one),
    };
  }),
);

/** The arguments of a call should be JSON in a string. Some servers send the object itself, and a model may send no JSON. */
export function parseToolArguments(written: unknown): unknown {
  if (typeof written !== "string") return written ?? {};
  try {
    return JSON.parse(written || "{}");
  } catch {
    return written;
  }
}
