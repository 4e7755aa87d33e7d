import * as v from "valibot";
import { oneLine } from "../core/escape.ts";

/** A server's refusal of a request. */
export interface Refusal {
  readonly status: number;
  /** The provider's code for the cause, where it gives one. */
  readonly code: string;
  /** Its words, on one line and without the key. */
  readonly said: string;
}

const optional = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined);

const errorSchema = v.object({
  message: v.string(),
  code: optional(v.union([v.string(), v.number()])),
  details: optional(v.object({ error_code: v.string() })),
  metadata: optional(v.object({ flagged_input: v.string() })),
});

/** Most servers put the error under `error`. Ollama gives only its text there, and vLLM may give it at the top. */
const bodySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.union([
    v.pipe(
      v.object({ error: v.union([errorSchema, v.string()]) }),
      v.transform(
        ({ error }): v.InferOutput<typeof errorSchema> => (typeof error === "string" ? { message: error } : error),
      ),
    ),
    errorSchema,
  ]),
);

/** The server's words, fit to be shown. */
export function quoteServer(text: string, key: string | undefined): string {
  return oneLine(key ? text.replaceAll(key, "[key]") : text).slice(0, 300);
}

/** Undefined for a success. A gateway that has already sent its 200 gives the real status as the error's code. */
export function readRefusal(sentStatus: number, body: string, key: string | undefined): Refusal | undefined {
  const parsed = v.safeParse(bodySchema, body);
  const error = parsed.success ? parsed.output : { message: body };
  const status = sentStatus < 400 ? Number(error.code) : sentStatus;
  if (!(Number.isInteger(status) && status >= 400 && status < 600)) return undefined;
  const code = error.metadata ? "flagged_input" : String(error.details?.error_code ?? error.code ?? "");
  return { status, code, said: quoteServer(error.message, key) };
}
