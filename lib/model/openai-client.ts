import OpenAI from "openai";
import type { Choice } from "./choose.ts";
import type { ToolResult } from "./model.ts";
import { clientOptions } from "./transport.ts";

export function openaiClient(choice: Choice): OpenAI {
  const unused = { adminAPIKey: null, webhookSecret: null, organization: null, project: null };
  return new OpenAI({ ...clientOptions(choice), ...unused });
}

export function parseArguments(written: string): unknown {
  try {
    return JSON.parse(written || "{}");
  } catch {
    return written;
  }
}

/** Neither of OpenAI's formats has a flag for a failed call. */
export function resultText({ text, isError }: ToolResult): string {
  return isError ? `Error: ${text}` : text;
}
