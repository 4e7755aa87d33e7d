// The cases of `claude plugin eval`: a folder under evals/ with a prompt.md or a case.yaml, and graders/*.md.

import { join, posix } from "node:path";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { quoteShell } from "../../core/escape.ts";
import { fileOf, type SkillFile, textOf } from "../../core/files.ts";
import { isRecord } from "../../core/json.ts";
import type { Message } from "../../core/locale.ts";
import { parseFrontmatter } from "../../skill/frontmatter.ts";
import { MAX_TEST_FILE_BYTES, parseDataFile } from "../spec/data-file.ts";
import { DataNode } from "../spec/data-node.ts";
import { readInput, readInputs, readPath, type SkillLocation } from "./inputs.ts";
import type { CaseFolder } from "./plugin-folders.ts";
import { type Grader, readGrader } from "./plugin-graders.ts";
import { readEnv } from "./spec-surroundings.ts";
import { DEFAULT_LIMITS, SETUP_FOLDER, type Task } from "./task.ts";

/** What skillz cannot give an agent, so that a case with it would be judged unfairly. */
const UNMAPPED_KEYS = ["history_file", "append_system_prompt"];

export interface PluginCase {
  /** Undefined for a case that is left out. */
  readonly task: Task | undefined;
  /** Never errors: the case is another tool's, and must not keep the skill's own tasks from running. */
  readonly problems: readonly Diagnostic[];
  /** Its prompt and what it expects of the Skill tool, which may say what skill it is for. */
  readonly mentions: string;
}

/** A Markdown file's frontmatter, with its lines, and its body. */
function readMarkdown(path: string, file: SkillFile, problems: Diagnostic[]): { node: DataNode; body: string } {
  if (file.size > MAX_TEST_FILE_BYTES) return { node: readData(path, file, problems), body: "" };
  const text = textOf(file).replaceAll("\r\n", "\n");
  const found = parseFrontmatter(text);
  const [yaml, body] =
    typeof found === "string"
      ? ["", text]
      : [text.slice(0, found.range[0]).replace(/./g, "") + text.slice(...found.range), text.slice(found.bodyStart)];
  return { node: readData(path, fileOf(yaml), problems), body: body.trim() };
}

function readData(path: string, file: SkillFile, problems: Diagnostic[]): DataNode {
  const source = parseDataFile(path, file);
  problems.push(...source.problems);
  return new DataNode(source, problems);
}

export function readPluginCase({ path, files, hasMocks }: CaseFolder, location: SkillLocation): PluginCase {
  const problems: Diagnostic[] = [];
  const yaml = readData(`${path}/case.yaml`, files.get("case.yaml") ?? fileOf(""), problems);
  const written = readMarkdown(`${path}/prompt.md`, files.get("prompt.md") ?? fileOf(""), problems);
  const places = [written.node, yaml.at("execution"), yaml.at("context"), yaml];
  const setting = (key: string): DataNode =>
    places.map((node) => node.at(key)).find(({ given }) => given) ?? yaml.at(key);
  const optional = <T>(key: string, read: (node: DataNode) => T): T | undefined =>
    setting(key).given ? read(setting(key)) : undefined;
  const head = files.has("prompt.md") ? written.node : yaml;

  const graders: Grader[] = [
    ...yaml
      .at("graders")
      .items()
      .map((node) => ({ node, name: String(node.at("name").value), body: "" })),
    ...[...files]
      .filter(([name]) => /^graders\/[^/]+\.md$/i.test(name))
      .map(([name, file]) => ({ ...readMarkdown(`${path}/${name}`, file, problems), name: posix.parse(name).name })),
  ];
  const skillGraders = graders.map(({ node }) => node).filter((node) => node.at("tool").value === "Skill");
  const prompt = written.body || (setting("prompt").text() ?? "");
  const mentions =
    skillGraders
      .map((node) => node.at("input_match").value ?? "")
      .join("\n")
      .trim() || prompt;
  const leftOut = ({ en, zh }: Message): PluginCase => {
    const message = { en: `This case is left out: ${en}.`, zh: `该用例被略过：${zh}。` };
    return { task: undefined, problems: [{ ...head.source.problem([], message), severity: "info" }], mentions };
  };
  const unmapped = hasMocks ? "mocks/" : UNMAPPED_KEYS.find((key) => setting(key).given);
  if (unmapped)
    return leftOut({ en: `skillz has nothing like ${unmapped}`, zh: `skillz 没有与 ${unmapped} 对应的功能` });
  if (skillGraders.some((node) => node.at("max").value === 0)) {
    return leftOut({
      en: "it tests that the skill is not loaded, which is for trigger",
      zh: "它测试的是技能不被加载，这应由 trigger 完成",
    });
  }
  const checks = graders.flatMap((grader) => readGrader(grader) ?? []);
  if (checks.length === 0 && !hasErrors(problems)) {
    return leftOut({ en: "none of its graders can be run as a check", zh: "它的评分器都无法作为检查项运行" });
  }

  const inCase = { ...location, path: join(location.path, path) };
  const script = optional("scaffold_script", readPath);
  const task: Task = {
    name: optional("name", (name) => name.text()) ?? posix.basename(path),
    file: head.source.file,
    line: 1,
    prompt,
    expected: optional("expected_outcome", (outcome) => outcome.text()),
    inputs: readInputs(setting("add_dirs"), (item) => readInput(item, inCase, posix.basename)),
    env: isRecord(setting("env").value) ? readEnv(setting("env")) : {},
    ...(script && { setup: [`bash "$TMPDIR"/${quoteShell(`${SETUP_FOLDER}/${script}`)}`], setupFiles: files }),
    checks,
    maxTurns: optional("max_turns", (turns) => turns.count(200)) ?? DEFAULT_LIMITS.maxTurns,
    seconds: optional("timeout_seconds", (seconds) => seconds.count(3600)) ?? DEFAULT_LIMITS.seconds,
  };
  if (script && !files.has(script)) {
    setting("scaffold_script").refuse({ en: `The case has no file "${script}".`, zh: `该用例中没有文件“${script}”。` });
  }
  const mistakes = problems.filter(({ severity }) => severity === "error");
  if (mistakes.length > 0) return { task: undefined, problems: mistakes.map(asWarning), mentions };
  return { task, problems, mentions };
}

export const asWarning = (problem: Diagnostic): Diagnostic =>
  problem.severity === "error" ? { ...problem, severity: "warn" } : problem;
