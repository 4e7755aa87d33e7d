export type { ArgSpec, ArgsSchema, ArgType, ParsedArgv, ResolvedArgs } from "./args.ts";
export { optionalEnv, type RequireEnvOptions, requireEnv } from "./env.ts";
export {
  AuthError,
  BusinessApiError,
  type BusinessApiErrorOptions,
  HttpError,
  SkillError,
  UserInputError,
} from "./errors.ts";
export { type SleepWithHeartbeatOptions, sleepWithHeartbeat } from "./heartbeat.ts";
export {
  type HttpMethod,
  type HttpRequestOptions,
  type HttpResponse,
  httpGet,
  httpPost,
  httpRequest,
  type QueryValue,
} from "./http.ts";
export { handleCliError, type Jsonish, notify, type WriteErrorOptions, writeError, writeResult } from "./output.ts";
export { type CommandSpec, createRouter, type Router, type RouterOptions } from "./router.ts";
