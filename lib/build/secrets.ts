// Looks for secrets in what goes into a bundle, and names the source that holds each.
import { join } from "node:path";
import { type Diagnostic, locator } from "../core/diagnostic.ts";
import type { SkillFile } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { relativePosix } from "../core/paths.ts";
import { findCredentials, riskCredential } from "../lint/rules/risk-credential.ts";
import { findPrivateKeyLine, privateKeyProblem } from "../skill/private-keys.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import type { Bundle } from "../source/bundle-and-stage.ts";
import type { InputPolicy } from "./input-policy.ts";
import { readSourceText } from "./plugin.ts";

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

/** Lint's risk-credential rule, for a source that ships only inside the bundle. `file` is relative to `folder`. */
export function findCredentialsIn(folder: string, file: string): Diagnostic[] {
  const text = readSourceText(join(folder, file));
  const locate = locator(text);
  return findCredentials(text).map(([start, end]) => ({
    rule: riskCredential.id,
    severity: riskCredential.severity,
    message: {
      en: "This looks like a real credential, in a source of the script that ships.",
      zh: "这看起来是真实的凭据，而它所在的源文件会随脚本发布。",
    },
    hint: {
      en: "Revoke it, and read the new one with requireEnv().",
      zh: "请吊销它，并改用 requireEnv() 读取新的凭据。",
    },
    file,
    start: locate(start),
    end: locate(end),
  }));
}
