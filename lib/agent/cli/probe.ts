import { hashFile, sha256 } from "../../core/files.ts";
import { pathProblem } from "../../core/paths.ts";
import { HOSTS } from "../../hosts/table.ts";
import { ModelError } from "../../model/model.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import type { RootedSkill } from "../../source/roots.ts";
import type { Call, Probe, SkillFiles } from "../agent.ts";
import { Conversation } from "./conversation.ts";
import type { Driver } from "./driver.ts";
import { quoteAgent } from "./failures.ts";
import { Listing } from "./listing.ts";
import { asPlainPrompt, skillsAskedFor, skillsInvokedBy, skillsLoadedBy } from "./loads.ts";
import { placedSkills, withRepository } from "./repository.ts";
import { type Cli, converse, tookTooLong } from "./session.ts";
import { entryOf, twinsOf } from "./user-skills.ts";

const MAX_TURNS = 25;
/** The variables by which agents are given another model, server or set of settings. None holds a key. */
const CHOICE_VARIABLE =
  /^(?:ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|COPILOT|OPENCODE|PI)_(?:\w+_)?(?:MODEL|BASE_URL|HOME|CONFIG_DIR|AGENT_DIR|CONFIG|USE_\w+)$/;

/** Only the files from which an agent makes its catalog. */
function catalogFiles({ name, files }: SkillFiles, { host }: Driver): SkillFiles {
  const paths = [ENTRY_FILE, HOSTS[host].loader.policyFile];
  return { name, files: new Map([...files].filter(([path]) => paths.includes(path))) };
}

/** Each prompt gets a fresh repository, with the skill and its rivals under their real names. */
export function prepareProbe(
  cli: Cli,
  tested: string,
  offered: readonly SkillFiles[],
  userSkills: readonly RootedSkill[],
): Probe {
  const { driver, seconds, title } = cli;
  const skill = offered.find(({ name }) => name === tested) ?? { name: tested, files: new Map() };
  const twins = twinsOf(tested, userSkills);
  // The user's other skills are the real rivals, so they are put back where they would go with the twin.
  const displaced = twins.length > 0 && driver.hidesAllUserSkills ? userSkills.map(entryOf) : [];
  const byName = new Map([...displaced, ...offered].map((one) => [one.name.toLowerCase(), one]));
  const rivals = [...byName.values()]
    .filter(({ name }) => name.toLowerCase() !== skill.name.toLowerCase() && !pathProblem(name) && !name.includes("/"))
    .map((rival) => catalogFiles(rival, driver));
  const names = [skill, ...rivals].map(({ name }) => name);
  const listing = new Listing(cli, skill, rivals);

  async function decide(prompt: string, call: Call): Promise<string[]> {
    const conversation = new Conversation(driver, skill.name);
    const invoked = skillsInvokedBy(prompt, driver, names);
    const loaded = new Set<string>();
    const refusals: string[] = [];
    let read = 0;
    function isEnough(): boolean {
      // A skill that the prompt names comes with no event, so the model's first reply stands for its load.
      if (conversation.turns > 0 && conversation.usage) for (const name of invoked) loaded.add(name);
      for (const step of conversation.transcript.slice(read).filter((step) => step.kind === "tool")) {
        for (const name of [...invoked, ...skillsLoadedBy(step)]) loaded.add(name);
        if (step.isError && skillsAskedFor(step).includes(skill.name)) refusals.push(step.result);
      }
      read = conversation.transcript.length;
      return listing.lacksSkill(conversation.listed) || loaded.has(skill.name) || conversation.turns > MAX_TURNS;
    }

    const files = placedSkills(driver.skillsDirectory, [skill, ...rivals]);
    const session = { access: "read", prompt: asPlainPrompt(prompt, driver, names), seconds, twins, isEnough } as const;
    const ending = await listing.confirmDuring(call.signal, () =>
      withRepository(files, async (repository) => {
        const ended = await converse(cli, { ...session, repository }, conversation, call);
        if (ended === "time") throw tookTooLong(cli, seconds);
        return ended;
      }),
    );
    if (loaded.has(skill.name)) return [...loaded];
    if (ending === "enough") {
      throw new ModelError("undecided", {
        en: `${title} was still calling tools after ${MAX_TURNS} turns.`,
        zh: `${MAX_TURNS} 轮之后 ${title} 仍在调用工具。`,
      });
    }
    const isUnanswered = [...conversation.pending.values()].flatMap(skillsAskedFor).includes(skill.name);
    if (isUnanswered) refusals.push("[no result]");
    if (refusals.length === 0 || listing.isHidden) return [...loaded];
    const said = quoteAgent(refusals.at(-1) ?? "");
    throw new ModelError("not_loaded", {
      en: `The model chose the skill, but ${title} could not load it: ${said}`,
      zh: `模型选择了该技能，但 ${title} 无法加载它：${said}`,
    });
  }

  const seen = rivals.map(({ name, files }) => [name, ...[...files.values()].map(hashFile)]);
  const users = userSkills.map(({ name, description }) => [name, description]);
  const policy = skill.files.get(HOSTS[driver.host].loader.policyFile ?? "");
  const choices = Object.entries(cli.env).filter(([name]) => CHOICE_VARIABLE.test(name));
  const agent = [driver.host, cli.version, cli.model, choices.sort()];
  return { digest: sha256(JSON.stringify([agent, listing.shown, policy && hashFile(policy), seen, users])), decide };
}
