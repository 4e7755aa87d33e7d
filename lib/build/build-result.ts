import type { Diagnostic } from "../core/diagnostic.ts";
import type { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { LeftOut } from "../skill/shipping.ts";
import type { WrittenBuild } from "./write-build.ts";

/** Holds no content, so that a report of many skills stays small. */
export interface BuildResult {
  readonly path: string;
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly leftOut: readonly LeftOut[];
  /** The paths that ship. */
  readonly shipped: readonly string[];
  /** Undefined where `diagnostics` or `error` says why nothing was written. */
  readonly written?: WrittenBuild | undefined;
  /** Why Claude.ai would refuse the zip, as a clause. */
  readonly uploadRefusal?: Message | undefined;
  readonly error?: SkillzError;
}
