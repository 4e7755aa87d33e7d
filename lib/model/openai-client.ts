import OpenAI from "openai";
import type { ModelChoice } from "./choose.ts";
import type { ToolCallResult } from "./model.ts";
import { clientOptions } from "./transport.ts";

export function openaiClient(choice: ModelChoice): OpenAI {
  const unused = { adminAPIKey: null, webhookSecret: null, organization: null, project: null };
  return new OpenAI({ ...clientOptions(choice), ...unused });
}

/** Neither of OpenAI's formats has a flag for a failed call. */
export function resultText({ text, isError }: ToolCallResult): string {
  return isError ? `Error: ${text}` : text;
}
