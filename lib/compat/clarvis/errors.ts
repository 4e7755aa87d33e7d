import { SkillzError, toSkillzError, UsageError } from "../../core/errors.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";

export type SkillErrorCode =
  "invalid_skill" | "duplicate_skill" | "not_found" | "not_a_file" | "path_escape" | "invalid_input" | "io_error";

const wordingOf = (message: string | Message): Message => (typeof message === "string" ? verbatim(message) : message);

/** A skill or one of its files cannot be had. `fields` say which. */
export class SkillError extends SkillzError {
  override readonly name: string = "SkillError";
  declare readonly code: SkillErrorCode;
  readonly fields: Record<string, unknown>;

  constructor(code: SkillErrorCode, message: string | Message, fields: Record<string, unknown> = {}, hint?: Message) {
    super(code, wordingOf(message), { hint });
    this.fields = fields;
  }
}

/** The options cannot be used. */
export class StartupError extends UsageError {
  override readonly name: string = "StartupError";

  constructor(message: string | Message) {
    super("bad_config", wordingOf(message));
  }
}

/** Gives an error of the file system one of the library's codes. */
export function fsError(error: unknown, path: string): SkillError {
  const { code, message: said = String(error) }: { code?: string; message?: string } = Object(error);
  const { wording } = toSkillzError(Object.assign(new Error(said), { code, path, syscall: "" }));
  if (code === "ENOENT") return new SkillError("not_found", wording, { path });
  return new SkillError(code === "EISDIR" || code === "ENOTDIR" ? "not_a_file" : "io_error", wording, { path });
}

export function unknownSkill(name: string, known: Iterable<string>): SkillError {
  const meant = closest(String(name), known);
  return new SkillError(
    "not_found",
    { en: `There is no skill named "${name}".`, zh: `没有名为“${name}”的技能。` },
    { name },
    meant ? didYouMean(meant) : undefined,
  );
}
