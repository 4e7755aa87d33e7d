import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { profile } from "./profile.js";

const profileOf = (text: string) => profile(Readable.from([text]), { delimiter: ",", top: 3 });

test("numbers get a range and a mean, with empty cells left out", async () => {
  const { rows, columns } = await profileOf("total,note\n10,a\n,b\n30,c\n");
  assert.equal(rows, 3);
  assert.deepEqual(columns[0], {
    name: "total",
    type: "number",
    empty: 1,
    distinct: 2,
    min: 10,
    max: 30,
    mean: 20,
    repeated: [],
  });
});

test("a file as a spreadsheet saves it is read like any other", async () => {
  const { columns, raggedRows } = await profileOf('\ufeffzip,city\r\n01234,"Porto, Norte"\r\n\r\n98765\r\n');
  assert.deepEqual([columns[0]?.name, columns[0]?.type, raggedRows], ["zip", "text", 1]);
});

test("a quote that is never closed is the user's to mend", async () => {
  await assert.rejects(profileOf('a\n"open\n'), { code: "USER_INPUT_ERROR" });
});
