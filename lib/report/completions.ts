import { line, type Reporter } from "./reporter.ts";

export const completionsReporter: Reporter<{ readonly shell: string; readonly script: string }> = {
  text: ({ script }) => [line.raw(script)],
  json: (report) => report,
};
