import { UsageError } from "../../core/errors.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import type { Environment } from "../../core/platform.ts";
import { failureGuard } from "../../model/failure-guard.ts";
import { ModelError } from "../../model/model.ts";
import type { ModelSettings } from "../../model/settings.ts";
import type { Agent, SkillFiles } from "../agent.ts";
import { ask } from "./ask.ts";
import { NO_SANDBOX_HINT } from "./failures.ts";
import { findCli } from "./installed.ts";
import { Listing } from "./listing.ts";
import { costNotice, leakNotice } from "./notice.ts";
import { prepareProbe } from "./probe.ts";
import { findUserSkills } from "./user-skills.ts";
import { work } from "./work.ts";

/** Each is a whole program, and a plan allows fewer requests at once than an API's key. */
const DEFAULT_CONCURRENCY = 4;
const DEFAULT_SECONDS = 240;
/** After this many in a row, the agent or its server is broken, and waiting on the rest is no use. */
const FAILURES_BEFORE_GIVING_UP = 12;
const GAVE_UP: Message = {
  en: `Not started, after ${FAILURES_BEFORE_GIVING_UP} runs in a row had failed.`,
  zh: `已连续 ${FAILURES_BEFORE_GIVING_UP} 次运行失败，因此没有启动。`,
};

/** Whether the cause is not one skill's. */
const isAgentsFault = (error: unknown): boolean =>
  error instanceof ModelError && ["agent_failed", "timeout", "unknown_event"].includes(error.code);

/** The user's own CLI as an agent, with whatever login it has. Throws what `findCli` throws. */
export async function cliAgent(
  typed: string,
  { model, concurrency = DEFAULT_CONCURRENCY, requestSeconds = DEFAULT_SECONDS }: ModelSettings,
  env: Environment,
  cacheFolder: string | undefined,
): Promise<Agent> {
  const cli = { ...(await findCli(typed, env, cacheFolder)), model, seconds: requestSeconds };
  const { title, driver, version } = cli;
  const userSkills = findUserSkills(cli);
  const listings = new Map<SkillFiles, Listing>();
  let hasSaidLeaks = false;
  const guard = failureGuard(FAILURES_BEFORE_GIVING_UP, GAVE_UP);
  const guarded = <T>(job: () => Promise<T>): Promise<T> => guard(job, isAgentsFault);
  return {
    provider: driver.host,
    id: [title, version, model && `(${model})`].filter(Boolean).join(" "),
    concurrency,
    installed: {
      estimate(runs) {
        const others = userSkills.filter(({ name }) => !runs.tested.includes(name));
        const leaks = hasSaidLeaks ? undefined : leakNotice(others);
        hasSaidLeaks = true;
        return joinSentences(costNotice(cli, runs), leaks);
      },
      assertConfines() {
        if (driver.sandboxSettings) return;
        const wording = { en: `${title} does not confine its commands.`, zh: `${title} 不会限制它运行的命令。` };
        throw new UsageError("no_sandbox", wording, { hint: NO_SANDBOX_HINT });
      },
    },
    probe(catalog, skill) {
      const probe = prepareProbe(cli, skill, catalog.skills, userSkills);
      return { ...probe, decide: (prompt, call) => guarded(() => probe.decide(prompt, call)) };
    },
    work(request, log, call) {
      const { skill } = request;
      if (skill && !listings.has(skill)) listings.set(skill, new Listing(cli, skill));
      return guarded(() => work({ cli, userSkills, listing: skill && listings.get(skill) }, request, log, call));
    },
    ask: (question, call) => guarded(() => ask(cli, question, call)),
  };
}
