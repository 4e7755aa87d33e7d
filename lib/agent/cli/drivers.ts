import type { Driver } from "./driver.ts";
import { CLAUDE_CODE } from "./drivers/claude-code.ts";
import { CODEX } from "./drivers/codex.ts";
import { COPILOT } from "./drivers/copilot.ts";
import { GEMINI } from "./drivers/gemini.ts";
import { OPENCODE } from "./drivers/opencode.ts";
import { PI } from "./drivers/pi.ts";

export const DRIVERS: readonly Driver[] = [CLAUDE_CODE, CODEX, GEMINI, COPILOT, OPENCODE, PI];
