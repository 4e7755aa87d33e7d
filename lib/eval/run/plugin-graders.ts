import { oneLine } from "../../core/escape.ts";
import type { DataNode } from "../spec/data-node.ts";
import { readPath } from "./inputs.ts";
import { readPattern } from "./pattern.ts";
import type { Condition, TaskCheck } from "./task.ts";

/** One grader of a `claude plugin eval` case. */
export interface Grader {
  readonly name: string;
  readonly node: DataNode;
  /** Of a grader in Markdown: its criteria or its pattern. */
  readonly body: string;
}

type Mapped = (Condition & { readonly negated: boolean }) | undefined;

function regexGrader({ node, body }: Grader): Mapped {
  const [match, target] = [node.at("match").value ?? "contains", node.at("target")];
  const flags = String(node.at("flags").value ?? "");
  const pattern = readPattern(node.at("pattern"), flags, node.at("pattern").given ? undefined : body || undefined);
  if (!pattern || (match !== "contains" && match !== "not_contains")) return undefined;
  const found = { pattern, negated: match === "not_contains" };
  if (!target.given || target.value === "last_message") return { kind: "reply", ...found };
  if (target.value === "files") return { kind: "outputs", ...found };
  const path = target.at("path").given && readPath(target.at("path"));
  return path ? { kind: "file", path, ...found } : undefined;
}

/** Only the shell has a like in every agent. */
function toolGrader({ node }: Grader): Mapped {
  const [least, most] = [node.at("min").value, node.at("max").value];
  const negated = most === 0;
  if (node.at("tool").value !== "Bash" || !(negated || ((least ?? 1) === 1 && most === null))) return undefined;
  const pattern = node.at("input_match").given ? readPattern(node.at("input_match")) : /(?:)/;
  return pattern && { kind: "ran", command: pattern, asJson: true, negated };
}

function fileGrader({ node }: Grader): Mapped {
  const glob = node.at("path").text();
  return glob
    ? { kind: "outputs", pattern: new Bun.Glob(glob), negated: node.at("exists").value === false }
    : undefined;
}

function rubricGrader({ node, body }: Grader): Mapped {
  const criterion = body || node.at("criteria").text();
  const { value: path } = node.at("focus").at("path");
  return criterion
    ? { kind: "rubric", criterion: path ? `Of the file ${path}: ${criterion}` : criterion, negated: false }
    : undefined;
}

const GRADERS = new Map<unknown, (grader: Grader) => Mapped>([
  ["regex", regexGrader],
  ["tool_used", toolGrader],
  ["file_exists", fileGrader],
  ["llm", rubricGrader],
]);

/** Undefined, with a note, for a grader that no check is like. */
export function readGrader(grader: Grader): TaskCheck | undefined {
  const { name, node } = grader;
  const type = node.at("type").value;
  // Whether the skill is loaded is for `trigger` to say.
  if (node.at("tool").value === "Skill") return undefined;
  const mapped = GRADERS.get(type)?.(grader);
  if (mapped) return { ...mapped, label: oneLine(`${type}: ${name}`), line: 1 };
  return node.note({
    en: `The grader "${name}" is left out: skillz has no such check.`,
    zh: `评分器“${name}”被略过：skillz 没有对应的检查项。`,
  });
}
