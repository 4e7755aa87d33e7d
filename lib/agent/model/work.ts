import { join } from "node:path";
import { textOf } from "../../core/files.ts";
import { type Model, ModelError, stopError, type ToolCallResult, type Turn } from "../../model/model.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import type { AgentTask, WorkEnding, WorkLog, WorkRequest } from "../agent.ts";
import { outOfTime, outOfTurns, taskPrompt } from "../task.ts";
import { AGENT_TOOL_SPECS, answerToolCall, commandOf } from "./tools.ts";

/** The skill is already loaded, as it is once a host has chosen it. Whether a host would is for `trigger` to say. */
function systemPrompt({ skill, workFolder }: WorkRequest): string {
  const network = workFolder.loopback ? "The network reaches only what the task needs" : "There is no network";
  const role = `You are an agent with tools to read files, write files and run commands. Your working folder is ${workFolder.path}. Leave there any file that you produce. Commands run in ${workFolder.shell}. ${network}, and nobody can answer a question: finish the task, then reply with the result.`;
  const entry = skill?.files.get(ENTRY_FILE);
  if (!skill || !entry) return role;
  const folder = join(workFolder.skillsPath, skill.name);
  const instructions = textOf(entry).replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => folder);
  return `${role}\n\nA skill has been loaded for this task. Its files are in ${folder}, which is read-only, and the relative paths in its instructions start there. All that follows is its ${ENTRY_FILE}.\n\n${instructions}`;
}

/** Lets the model work until it stops calling tools, or reaches a limit. Throws what `Model.send` throws. */
export async function work(model: Model, request: WorkRequest, log: WorkLog, stop: AbortSignal): Promise<WorkEnding> {
  const { task, workFolder } = request;
  const deadline = AbortSignal.timeout(task.seconds * 1000);
  const signal = AbortSignal.any([stop, deadline]);
  const system = systemPrompt(request);
  const turns: Turn[] = [{ role: "user", text: taskPrompt(task) }];

  while (log.turns < task.maxTurns) {
    const reply = await model.send({ system, turns, tools: AGENT_TOOL_SPECS }, signal).catch((error) => {
      // A slow server is not the skill's fault.
      throw error === deadline.reason ? waitedTooLong(task) : error;
    });
    log.turns++;
    log.tokens += reply.usage.input + reply.usage.output;
    if (reply.text) log.transcript.push({ kind: "text", text: reply.text });
    const unusable = stopError(reply);
    if (unusable) throw unusable;
    if (reply.calls.length === 0) return { reply: reply.text };

    const results: ToolCallResult[] = [];
    for (const call of reply.calls) {
      const result = await answerToolCall(call, { workFolder, signal }).catch(() => ({
        callId: call.id,
        text: "[stopped]",
        isError: true,
      }));
      results.push(result);
      log.transcript.push({
        kind: "tool",
        tool: call.name,
        input: call.input,
        command: commandOf(call),
        result: result.text,
        isError: !!result.isError,
      });
      stop.throwIfAborted();
      if (deadline.aborted) return outOfTime(task);
    }
    turns.push({ role: "assistant", reply }, { role: "tool", results });
  }
  return outOfTurns(task);
}

function waitedTooLong({ seconds }: AgentTask): ModelError {
  return new ModelError("timeout", {
    en: `The task's ${seconds} s ran out while waiting for the model.`,
    zh: `等待模型响应时，任务的 ${seconds} 秒时限已用完。`,
  });
}
