import type { ErrorCode } from "./error-codes.ts";
import { SkillzError } from "./errors.ts";
import { isRecord } from "./json.ts";

/** Refuses the `data` of a file that skillz keeps, if its `version` is later than the `known` one. */
export function assertNotNewer(
  path: string,
  data: unknown,
  known: number,
  code: ErrorCode,
  Failure: typeof SkillzError = SkillzError,
): void {
  if (!isRecord(data) || typeof data.version !== "number" || data.version <= known) return;
  throw new Failure(
    code,
    { en: `${path} was written by a newer skillz.`, zh: `${path} 是由更新版本的 skillz 写入的。` },
    { hint: { en: "Upgrade skillz.", zh: "请升级 skillz。" } },
  );
}
