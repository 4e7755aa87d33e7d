import type { Rule } from "./rule.ts";
import { bodyLineLimit } from "./rules/body-line-limit.ts";
import { bodyLineSoft } from "./rules/body-line-soft.ts";
import { bodyTokens } from "./rules/body-tokens.ts";
import { claudeArguments } from "./rules/claude-arguments.ts";
import { claudeCommand } from "./rules/claude-command.ts";
import { refCase } from "./rules/ref-case.ts";
import { refDepth } from "./rules/ref-depth.ts";
import { refMissing } from "./rules/ref-missing.ts";
import { refNotShipped } from "./rules/ref-not-shipped.ts";
import { refRelative } from "./rules/ref-relative.ts";
import { riskCredential } from "./rules/risk-credential.ts";
import { riskDestructive } from "./rules/risk-destructive.ts";
import { riskDownloadRun } from "./rules/risk-download-run.ts";
import { riskExfiltration } from "./rules/risk-exfiltration.ts";
import { riskInvisible } from "./rules/risk-invisible.ts";
import { riskOverride } from "./rules/risk-override.ts";
import { scriptEntryGuard } from "./rules/script-entry-guard.ts";
import { scriptImport } from "./rules/script-import.ts";
import { scriptInterpreter } from "./rules/script-interpreter.ts";
import { scriptNotExecutable } from "./rules/script-not-executable.ts";
import { scriptRequire } from "./rules/script-require.ts";

/** The rules about the body, and the files that it refers to. */
export const CONTENT_RULES: readonly Rule[] = [
  bodyLineLimit,
  bodyLineSoft,
  bodyTokens,
  refRelative,
  refDepth,
  refMissing,
  refNotShipped,
  refCase,
  scriptImport,
  scriptRequire,
  scriptEntryGuard,
  scriptNotExecutable,
  scriptInterpreter,
  claudeArguments,
  claudeCommand,
  riskDownloadRun,
  riskOverride,
  riskExfiltration,
  riskDestructive,
  riskCredential,
  riskInvisible,
];
