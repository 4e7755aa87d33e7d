import { oneLine } from "../../core/escape.ts";
import { type Message, plural } from "../../core/locale.ts";
import type { RootedSkill } from "../../source/roots.ts";
import type { PlannedRuns } from "../agent.ts";
import type { Cli } from "./session.ts";

const NAMED_SKILLS = 5;
/** A guess at the requests that one run makes. */
const REQUESTS = { probe: 2, task: 8 } as const;

export function costNotice({ title, version, driver }: Cli, { kind, count }: PlannedRuns): Message {
  const tokens = Number((count * REQUESTS[kind] * driver.requestTokens).toPrecision(2)).toLocaleString("en");
  return {
    en: `${title} ${version}: ${plural(count, "run")}, roughly ${tokens} input tokens, on your own login.`,
    zh: `${title} ${version}：${count} 次运行，约 ${tokens} 个输入 token，使用你自己的账号。`,
  };
}

/** What of the user's own takes part in every run. */
export function leakNotice(userSkills: readonly RootedSkill[]): Message {
  const names = [...new Set(userSkills.map(({ name }) => oneLine(name)))];
  const list = [...names.slice(0, NAMED_SKILLS), ...(names.length > NAMED_SKILLS ? ["…"] : [])];
  const own =
    names.length > 0
      ? {
          en: `, and ${plural(names.length, "skill")} of yours (${list.join(", ")})`,
          zh: `，以及你的 ${names.length} 个技能（${list.join("、")}）`,
        }
      : { en: "", zh: "" };
  return {
    en: `Its built-in skills take part too, as do your settings, instructions and plugins${own.en}.`,
    zh: `它的内置技能也会参与，还有你的设置、指令和插件${own.zh}。`,
  };
}
