import type { Environment } from "./platform.ts";

/** Looks on the PATH of `env` alone, never on that of this process. */
export const findProgram = (name: string, env: Environment): string | undefined =>
  Bun.which(name, { PATH: env.PATH ?? "" }) ?? undefined;
