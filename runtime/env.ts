import { UserInputError } from "./errors.ts";

export interface RequireEnvOptions {
  /** Tells the user where to get the value. */
  hint?: string;
}

/** The variable's trimmed value, or null when it is unset or blank. */
export function optionalEnv(name: string): string | null {
  return process.env[name]?.trim() || null;
}

/** The variable's trimmed value. Throws a `UserInputError` when it is unset or blank. */
export function requireEnv(name: string, { hint }: RequireEnvOptions = {}): string {
  const value = optionalEnv(name);
  if (value !== null) return value;
  throw new UserInputError(`Missing environment variable ${name}${hint ? `. ${hint}` : ""}`, { env: name });
}
