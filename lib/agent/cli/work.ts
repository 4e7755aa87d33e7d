import { join } from "node:path";
import { lstatIfExists } from "../../core/disk.ts";
import { textOf } from "../../core/files.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { ModelError } from "../../model/model.ts";
import type { RootedSkill } from "../../source/roots.ts";
import type { Call, WorkEnding, WorkLog, Workplace, WorkRequest } from "../agent.ts";
import { outOfTime, outOfTurns, taskPrompt } from "../task.ts";
import { Conversation } from "./conversation.ts";
import { NO_SANDBOX_HINT } from "./failures.ts";
import { findGitProgram } from "./git-programs.ts";
import type { Listing } from "./listing.ts";
import { asPlainPrompt, skillsLoadedBy } from "./loads.ts";
import { initRepository, placedSkills, withAdded } from "./repository.ts";
import { type Cli, converse, type SessionEnding, tookTooLong } from "./session.ts";
import { twinsOf } from "./user-skills.ts";

const EXCLUDE_FILE = ".git/info/exclude";

/** Whether a prompt would load the skill is for `trigger` to say, so the agent is told to use it. */
function promptOf({ driver }: Cli, { task, skill, skillName }: WorkRequest, isHidden: boolean): string {
  const prompt = asPlainPrompt(taskPrompt(task), driver, skill ? [skillName] : []);
  if (!skill) return prompt;
  if (isHidden && driver.invocation) return `${driver.invocation.write(skillName)} ${prompt}`;
  return `${prompt.trimEnd()}\n\nUse the skill ${skillName} for this.`;
}

/** Why this agent cannot do the task as it is written. */
async function obstacleTo(
  { workFolder, confined }: WorkRequest,
  { driver, title, env }: Cli,
  { signal }: Call,
): Promise<Message | undefined> {
  if (!confined) return undefined;
  const settings = driver.sandboxSettings?.find((path) => lstatIfExists(join(workFolder.path, path)));
  if (settings) {
    const en = `The task's ${settings} could turn off the sandbox of ${title}.`;
    return joinSentences({ en, zh: `任务中的 ${settings} 可能关闭 ${title} 的沙箱。` }, NO_SANDBOX_HINT);
  }
  const program = await findGitProgram(workFolder.path, { env, signal });
  if (program) {
    const en = `With the task's ${program}, Git could run a program outside the sandbox of ${title}.`;
    return joinSentences(
      { en, zh: `任务中的 ${program} 可能让 Git 在 ${title} 的沙箱之外运行程序。` },
      NO_SANDBOX_HINT,
    );
  }
  if (!workFolder.loopback) return undefined;
  const en = `The sandbox of ${title} cannot reach the task's HTTP replies.`;
  return joinSentences({ en, zh: `${title} 的沙箱无法访问任务的 HTTP 回复。` }, NO_SANDBOX_HINT);
}

/** So that what skillz adds is not in `git status`, and `git add` leaves it. */
function excludeFromGit(workFolder: Workplace, paths: readonly string[]): void {
  const before = workFolder.file(EXCLUDE_FILE);
  workFolder.write(EXCLUDE_FILE, [before ? textOf(before) : "", ...paths.map((path) => `/${path}`), ""].join("\n"));
}

export interface WorkContext {
  readonly cli: Cli;
  readonly userSkills: readonly RootedSkill[];
  /** Undefined for the baseline. */
  readonly listing: Listing | undefined;
}

export async function work(context: WorkContext, request: WorkRequest, log: WorkLog, call: Call): Promise<WorkEnding> {
  const { cli, listing } = context;
  const { task, skill, skillName, workFolder, confined } = request;
  const obstacle = await obstacleTo(request, cli, call);
  if (obstacle) throw new ModelError("unsupported", obstacle);
  const conversation = new Conversation(cli.driver, skillName);
  const session = {
    access: confined ? "confined" : "unconfined",
    repository: workFolder.path,
    prompt: promptOf(cli, request, listing?.isHidden ?? false),
    seconds: task.seconds,
    twins: twinsOf(skillName, context.userSkills),
    variables: workFolder.taskEnv,
    programFolders: workFolder.taskPath,
    isEnough: () => listing?.lacksSkill(conversation.listed) || conversation.turns > task.maxTurns,
  } as const;

  async function run(): Promise<SessionEnding> {
    const { skillsDirectory, sandboxSettings = [] } = cli.driver;
    const entries = skill ? [`${skillsDirectory}/${skillName}`] : [];
    await initRepository(workFolder.path, cli.env, call.signal);
    excludeFromGit(workFolder, [...entries, ...sandboxSettings]);
    const files = placedSkills(skillsDirectory, skill ? [skill] : []);
    return withAdded(workFolder.path, entries, files, () => converse(cli, session, conversation, call));
  }

  const ending = await (listing ? listing.confirmDuring(call.signal, run) : run()).finally(() =>
    record(conversation, log),
  );
  const steps = conversation.transcript.filter((step) => step.kind === "tool");
  if (!skill && steps.flatMap(skillsLoadedBy).includes(skillName)) {
    throw new ModelError("not_baseline", {
      en: `The run without the skill loaded your own copy of ${skillName}. Uninstall that to compare.`,
      zh: `不使用技能的运行加载了你安装的 ${skillName}。请先卸载它再作比较。`,
    });
  }
  if (ending === "finished") return { reply: conversation.reply };
  if (ending === "enough") return outOfTurns(task);
  // A slow server is not the skill's fault, but a command that never ends is.
  if (conversation.pending.size === 0) throw tookTooLong(cli, task.seconds);
  return outOfTime(task);
}

function record({ transcript, pending, turns, usage }: Conversation, log: WorkLog): void {
  log.transcript.push(...transcript);
  for (const call of pending.values())
    log.transcript.push({ kind: "tool", ...call, result: "[stopped]", isError: true });
  log.turns = turns;
  log.tokens = usage ? usage.input + usage.output : 0;
}
