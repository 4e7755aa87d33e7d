// Looks for secrets in what goes into a bundle, and names the source that holds each.
import { join } from "node:path";
import type { SkillFile } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { relativePosix } from "../core/paths.ts";
import { findPrivateKeyLine, privateKeyProblem } from "../skill/private-keys.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import type { Bundle } from "../source/bundle-and-stage.ts";
import type { InputPolicy } from "./input-policy.ts";

/**
 * Staging refuses a script with a private key too, but could name only a line of the bundle. A key in a file that
 * the author includes by name may ship, and the script is marked to say so.
 */
export function checkForPrivateKeys(
  script: SkillFile,
  inputs: readonly string[],
  folder: string,
  policy: InputPolicy,
): Pick<Bundle, "script" | "diagnostics"> {
  const lineInScript = findPrivateKeyLine(script);
  if (lineInScript === undefined) return { script, diagnostics: [] };
  const inSources = inputs.flatMap((path) => {
    const line = findPrivateKeyLine(diskFile(path));
    return line === undefined ? [] : [{ path, line }];
  });
  // A key that is put together from pieces is whole only in the script.
  const scriptPath = join(folder, BUNDLE_FILE);
  const keys = inSources.length > 0 ? inSources : [{ path: scriptPath, line: lineInScript }];
  const refused = policy.isIncludedByName(scriptPath) ? [] : keys.filter(({ path }) => !policy.isIncludedByName(path));
  if (refused.length === 0) return { script: { ...script, includedByName: true }, diagnostics: [] };
  const diagnostics = refused.map(({ path, line }) => privateKeyProblem(relativePosix(folder, path), line));
  return { script: undefined, diagnostics };
}
