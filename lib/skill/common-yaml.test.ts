import { expect, test } from "bun:test";
import fc from "fast-check";
import { readCommonYaml } from "./common-yaml.ts";
import { readYaml } from "./frontmatter.ts";

const piece = fc.constantFrom(
  ..."aab é料🍲:#\"'\\-[],{&*!|>~/<1.0\u00a0",
  "true",
  "Null",
  ": ",
  " #",
  "''",
  "1.2.",
  "1-2",
  "1e",
  "0x",
  "2s",
);
const noise = fc.array(piece, { maxLength: 4 }).map((parts) => parts.join(""));
const word = fc.oneof(
  fc.constantFrom("x", "a b", "007", "1.10", "false", '"a\\"b"', "'it''s'", "C#", "x "),
  fc.tuple(fc.constantFrom("", "x", '"', "'"), noise).map(([quote, text]) => quote + text + quote),
);
const key = fc.constantFrom("a", "b", "c", "d.e", "f-g", "h", "True");
const indent = fc.constantFrom("  ", "  ", "  ", "  ", "  ", "", " ", "    ");
const below = (line) =>
  fc.array(fc.tuple(indent, line), { minLength: 1, maxLength: 3 }).map((all) => all.map((parts) => parts.join("")));
const pair = fc.tuple(key, word).map(([name, text]) => `${name}: ${text}`);
const item = fc.oneof(
  pair.map((line) => `- ${line}`),
  pair.map((line) => `  ${line}`),
  key.chain((name) =>
    fc.constantFrom(`- ${name}:`, `  ${name}:`, `-  ${name}: x`, `- ${name}: |`, "  - x", "    x", ""),
  ),
);
const entry = fc.oneof(
  fc.tuple(key, pair, below(item)).map(([name, first, lines]) => [`${name}:`, `  - ${first}`, ...lines]),
  pair.map((line) => [line]),
  fc.tuple(pair, below(word)).map(([first, lines]) => [first, ...lines]),
  fc.tuple(key, below(word), below(word)).map(([name, above, lines]) => [`${name}: |`, ...above, "", ...lines]),
  fc.tuple(key, fc.jsonValue({ maxDepth: 2 })).map(([name, value]) => [`${name}: ${JSON.stringify({ value })}`]),
  fc.tuple(key, word, word).map(([name, first, second]) => [`${name}: {"a": ${first}, ${second}: 1}`]),
  fc.constantFrom([""], ["# note"], ["  # note"], ["  "]),
  fc.tuple(key, fc.array(word, { maxLength: 3 })).map(([name, items]) => [`${name}: [${items.join(", ")}]`]),
  fc
    .tuple(key, fc.constantFrom("|", ">", "|-", ">-", ">+", ""), below(word))
    .map(([name, header, lines]) => [`${name}: ${header}`, ...lines]),
  fc
    .tuple(
      key,
      below(
        fc.oneof(
          pair,
          word.map((text) => `- ${text}`),
          key.map((name) => `${name}:`),
        ),
      ),
    )
    .map(([name, lines]) => [`${name}:`, ...lines]),
);

test("the quick reader agrees with the YAML library on all that it accepts", () => {
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 3 }), fc.constantFrom("\n", "\r\n"), (entries, lineEnd) => {
      const source = entries.flat().join(lineEnd) + lineEnd;
      const fields = readCommonYaml(source, 4);
      if (!fields) return;
      accepted++;
      // The library counts some of the comments and blank lines below a block as a part of it.
      const upToFiller = ({ valueRange: [start, end], ...field }) => ({
        ...field,
        start,
        written: source.slice(start - 4, end - 4).replace(/(?:\r?\n *(?:#.*)?)+$/, ""),
      });
      const strict = readYaml(source, 4);
      expect(strict.errors).toEqual([]);
      expect(fields.map(upToFiller)).toEqual(strict.fields.map(upToFiller));
    }),
    { numRuns: 8000, seed: 1 },
  );
  expect(accepted).toBeGreaterThan(800);
});
