import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import "./harness.ts";

// No test may reach the developer's own home folder or model keys.
const home = mkdtempSync(join(tmpdir(), "skillz-home-"));
process.env.HOME = home;
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|OPENAI_|XDG_|SKILL_KITS_|LLM_CHAT_|SKILLZ_(?!TEST_))/.test(name)) delete process.env[name];
}

fc.configureGlobal({ seed: Number(process.env.SKILLZ_TEST_SEED ?? 20_261_225) });
