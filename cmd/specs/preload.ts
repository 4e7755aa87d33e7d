import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import "./harness.ts";

// Bun's own 5 s are too few for a test that starts npm on a busy machine.
setDefaultTimeout(process.env.SKILLZ_TEST_JAIL ? 300_000 : 120_000);

// No test may reach the developer's own home folder or model keys.
const home = mkdtempSync(join(tmpdir(), "skillz-home-"));
process.env.HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|OPENAI_|XDG_|SKILL_KITS_|LLM_CHAT_|SKILLZ_(?!TEST_))/.test(name)) delete process.env[name];
}

fc.configureGlobal({ seed: Number(process.env.SKILLZ_TEST_SEED ?? 20_261_225) });
