import { line, type Reporter } from "./reporter.ts";

/** For the shells' completions. A name lands on a command line unquoted, so one that would need quotes is left out. */
export const skillNamesReporter: Reporter<string[]> = {
  text: (names) => names.filter((name) => /^[\p{L}\p{N}._-]+$/u.test(name)).map((name) => line.result(name)),
  json: (names) => ({ names }),
};
