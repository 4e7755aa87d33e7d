import { expect, test } from "bun:test";
import { ALL_RULES } from "../lint/all-rules.ts";
import { manualMarkdown } from "./rule-manual.ts";

test("docs/rules.md is what `npm run docs` writes", async () => {
  expect(await Bun.file(`${import.meta.dir}/../../docs/rules.md`).text()).toBe(manualMarkdown(ALL_RULES));
});
