import picomatch from "picomatch";
import { foldersAbove, parentsOf } from "../core/paths.ts";

/** `build.include` and `build.exclude` of a configuration. */
export interface ShippingPatterns {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

/**
 * What the author says of a path. `include`: it is listed by its exact name, which alone ships a secret.
 * `matched`: a pattern or a listed folder covers it. `enter`: it is a folder above a listed path.
 */
export type AuthorChoice = "include" | "matched" | "enter" | "exclude";

export function authorChoices({ include, exclude }: ShippingPatterns): (path: string) => AuthorChoice | undefined {
  if (include.length + exclude.length === 0) return () => undefined;
  const named = new Set(include.map(tidyPattern));
  const aboveNamed = foldersAbove(named);
  const isIncluded = pathMatcher(include);
  const isExcluded = pathMatcher(exclude);
  return (path) => {
    if (isExcluded(path)) return "exclude";
    if (named.has(path)) return "include";
    if (aboveNamed.has(path)) return "enter";
    return isIncluded(path) ? "matched" : undefined;
  };
}

/** Tests whether a path in a skill, or a folder above it, matches one of the patterns. */
function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const matches = picomatch(patterns.map(tidyPattern).filter(Boolean), { dot: true });
  return (path) => matches(path) || parentsOf(path).some((parent) => matches(parent));
}

const tidyPattern = (pattern: string): string => pattern.replace(/^\.\/|\/$/g, "");
