import { expect, test } from "bun:test";
import { stripVTControlCharacters } from "node:util";
import { measuredCases, skillWith } from "./fixtures/skills.ts";
import { hostVerdicts } from "./load.ts";

/** Where the model is known to differ from the host. docs/accuracy.md lists the same. */
const KNOWN_MISSES = {
  "a value that starts with ?": ["b514 opencode", "d147 opencode"],
  "a lone CR among LF line ends": ["c72 gemini", "c209 claude-code"],
  "a tag with no value, or a type tag": [
    "c171 copilot",
    "d188 copilot",
    "d190 codex",
    "d194 gemini",
    "d194 copilot",
    "d194 opencode",
  ],
  "an alias inside its own anchor": ["d140 codex", "d140 opencode", "d140 pi", "d140 openclaw"],
  "a lone dash in brackets": ["d158 copilot"],
  "an escape that is no character": ["d233 claude-code", "d233 gemini", "d234 gemini", "d234 opencode"],
  "a space in the header of a block of text, or a tab after it": ["d237 claude-code", "b5 claude-code"],
  "a colon after brackets": ["c20 claude-code"],
  "a line end between a key and its colon": ["h25 claude-code", "h47 claude-code"],
  "UTF-32": ["d336 gemini"],
};

/** OpenClaw's listing, through which it was measured, leaves out control characters that its prompt keeps. */
function asListed(host, description) {
  const listed =
    host === "openclaw" ? stripVTControlCharacters(description).replace(/(?![\t\n\r])\p{Cc}/gu, "") : description;
  return listed.replace(/\s+/g, " ").trim();
}

test("each measured host drops or reads a case as the real one did", () => {
  const cases = measuredCases();
  const misses = cases.flatMap(({ folder, entry = "SKILL.md", text, base64, drops, reads }) => {
    const skill = skillWith({ [entry]: text ?? Buffer.from(base64, "base64") }, folder);
    const asked = [...drops, ...Object.values(reads).flat()];
    return [...hostVerdicts(asked, skill)]
      .filter(
        ([host, verdict]) => !(verdict.loads ? reads[asListed(host, verdict.description)] : drops)?.includes(host),
      )
      .map(([host]) => `${folder} ${host}`);
  });
  expect(cases.length).toBeGreaterThan(2000);
  expect(misses.sort()).toEqual(Object.values(KNOWN_MISSES).flat().sort());
}, 60_000);
