// The one set-up of the `yaml` package.
import { type Document, isScalar, parseDocument, visit, type YAMLError } from "yaml";
import type { Range } from "../core/diagnostic.ts";

/**
 * Never throws or prints. Repeated keys pass, since the package's own check for them takes quadratic time: ask
 * `repeatedKeyIn`. With `merge`, `<<` merges another map in.
 */
export function parseYamlDocument(source: string, { merge = false }: { merge?: boolean } = {}): Document.Parsed {
  return parseDocument(source, { prettyErrors: false, logLevel: "error", uniqueKeys: false, merge });
}

/** An unknown tag counts too. The package only warns of it, and then loses the first word of `!important notes`. */
export function yamlErrorsIn({ errors, warnings }: Document): YAMLError[] {
  return [...errors, ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED")];
}

/** The first key that some map of the document has twice, at its second place. */
export function repeatedKeyIn(document: Document): { readonly key: string; readonly range: Range } | undefined {
  let found: ReturnType<typeof repeatedKeyIn>;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (range && seen.has(value)) found ??= { key: String(value), range: [range[0], range[1]] };
        seen.add(value);
      }
    },
  });
  return found;
}
