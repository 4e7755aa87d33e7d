import { createReadStream } from "node:fs";
import { createRouter, writeResult } from "agent-skillz/runtime";
import { profile } from "./profile.js";

const router = createRouter({ name: "csv-profile", description: "Summarises a CSV file, column by column" });

router.command({
  name: "profile",
  description: "Count the rows, and describe each column",
  args: {
    file: { type: "string", required: true, desc: "A UTF-8 file whose first row names the columns" },
    delimiter: { type: "string", default: ",", desc: 'One character, or "tab"' },
    top: { type: "number", default: 3, desc: "How many repeated values to list for each column" },
  },
  async handler({ file, delimiter, top }) {
    const summary = await profile(createReadStream(file), { delimiter: delimiter === "tab" ? "\t" : delimiter, top });
    writeResult({ ok: true, ...summary });
  },
});

await router.run(process.argv.slice(2));
