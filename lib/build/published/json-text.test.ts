import { expect, test } from "bun:test";
import fc from "fast-check";
import { withJsonValue } from "./json-text.ts";

const key = fc.string({ maxLength: 4 }).filter((text) => text !== "__proto__");
const value = fc.oneof(fc.string(), fc.integer(), fc.array(fc.string()), fc.record({ name: fc.string() }));
const layout = fc.record({ indent: fc.constantFrom("", "  ", "    ", "\t"), lineEnd: fc.constantFrom("\n", "\r\n") });

test("setting a value gives the text that the author's own formatter would", () => {
  const property = fc.property(fc.dictionary(key, value), value, layout, (data, added, { indent, lineEnd }) => {
    const format = (json) => JSON.stringify(json, null, indent).replaceAll("\n", lineEnd);
    const before = { name: "kit", plugins: ["a"], own: data };
    const withVersion = withJsonValue(format(before), ["version"], "1.0.0");
    const result = withJsonValue(withJsonValue(withVersion, ["plugins", 1], added), ["name"], "new");
    const after = { ...before, name: "new", plugins: ["a", added], version: "1.0.0" };
    expect(indent ? result : format(JSON.parse(result))).toBe(format(after));
  });
  fc.assert(property, { seed: 1 });
});

test("an empty object or list is opened", () => {
  expect(withJsonValue("{ }\n", ["name"], "kit")).toBe('{\n  "name": "kit"\n}\n');
  expect(withJsonValue('{\n\t"a": []\n}', ["a", 0], 1)).toBe('{\n\t"a": [\n\t\t1\n\t]\n}');
});
