import { test } from "bun:test";
import { SETTINGS_CASES, scratchFor } from "../settings-cases.ts";
import { skillsListedBy } from "./agents.ts";
test.each([...SETTINGS_CASES])("$host: $title", async (c) => {
  const listed = await skillsListedBy(c.host, scratchFor(c));
  console.log("GOT", c.host, c.title, JSON.stringify(listed.filter(({name}) => /(^|:)t-/.test(name)).map(s=>s.name+"="+s.description)));
});
