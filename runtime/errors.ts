// Names are literals because a minifier renames the classes.

/** An expected failure. The agent reads `code` to decide what to do next; extend this class for codes of your own. */
export class SkillError extends Error {
  override name = "SkillError";
  readonly code: string;
  readonly details?: unknown;

  constructor(code: string, message: string, details?: unknown) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** `USER_INPUT_ERROR`: an argument or a setting is missing or malformed. */
export class UserInputError extends SkillError {
  override name = "UserInputError";

  constructor(message: string, details?: unknown) {
    super("USER_INPUT_ERROR", message, details);
  }
}

/** `AUTH_ERROR`: the credentials are expired or do not allow this. */
export class AuthError extends SkillError {
  override name = "AuthError";

  constructor(message: string, details?: unknown) {
    super("AUTH_ERROR", message, details);
  }
}

/** `HTTP_ERROR`: a request failed. `status` and `url` are printed with it. */
export class HttpError extends SkillError {
  override name = "HttpError";
  readonly status: number;
  readonly url: string;

  constructor(status: number, url: string, message: string, details?: unknown) {
    // The usual message is a status text, which servers may leave empty.
    super("HTTP_ERROR", message || `HTTP ${status}`, details);
    this.status = status;
    this.url = url;
  }
}

export interface BusinessApiErrorOptions {
  /** Replaces the code that is derived from the API's own. */
  errorCode?: string;
  /** Advice by the API's code; the matching one is added to the message. */
  hintMap?: Record<string | number, string>;
  details?: unknown;
}

/** The API answered, and its body reports a failure. The code is `BIZ_<n>` for a number, and a string as it is. */
export class BusinessApiError extends SkillError {
  override name = "BusinessApiError";
  readonly bizCode: number | string;

  constructor(bizCode: number | string, message: string, options: BusinessApiErrorOptions = {}) {
    super(
      options.errorCode ?? (typeof bizCode === "string" ? bizCode : `BIZ_${bizCode}`),
      withHint(`[code=${bizCode}] ${message}`, options.hintMap?.[bizCode]),
      options.details,
    );
    this.bizCode = bizCode;
  }
}

function withHint(message: string, hint: unknown): string {
  if (typeof hint !== "string" || hint === "") return message;
  const isChinese = /[\u4e00-\u9fff]/.test(message + hint);
  return isChinese ? `${message}（${hint}）` : `${message} (${hint})`;
}

/** The text of anything that can be thrown. */
export function messageOf(thrown: unknown): string {
  if (typeof thrown !== "object" || thrown === null) return String(thrown);
  if ("message" in thrown && typeof thrown.message === "string") return thrown.message;
  return lenientJson(thrown);
}

/** JSON for reporting a failure, where a cycle or a BigInt must not cause a second one. */
export function lenientJson(value: object): string {
  const ancestors: unknown[] = [];
  return JSON.stringify(value, function (this: unknown, _key: string, item: unknown): unknown {
    if (typeof item === "bigint") return String(item);
    if (typeof item !== "object" || item === null) return item;
    ancestors.length = ancestors.indexOf(this) + 1;
    if (ancestors.includes(item)) return "[Circular]";
    ancestors.push(item);
    return item;
  });
}
