// The warnings that list, show, search, catalog and mcp give about skills that an agent would not have.
import type { Unavailable } from "../source/installed.ts";
import { locatedMessage, type RootProblem } from "../source/root-problems.ts";
import { type Line, line, type View } from "./reporter.ts";

/** One for each thing that was skipped, and for a search that stopped early. */
export function rootProblemLines(problems: readonly RootProblem[], { homePath }: View): Line[] {
  return problems
    .filter(({ severity, rule }) => severity === "error" || rule === "limit")
    .map((problem) => {
      const { en, zh } = locatedMessage({ ...problem, file: homePath(problem.file) });
      return line.warning({ en: `Skipped ${en}`, zh: `已跳过 ${zh}` });
    });
}

export function unavailableLines({ unavailable }: { readonly unavailable: Unavailable }, view: View): Line[] {
  const drops = unavailable.dropped.map(({ host, skill, reason: { en, zh } }) => {
    const path = view.homePath(skill.path);
    return line.warning({ en: `${host} drops ${path}: ${en}.`, zh: `${host} 不会加载 ${path}：${zh}。` });
  });
  return [...rootProblemLines(unavailable.problems, view), ...drops];
}
