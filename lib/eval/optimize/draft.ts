// `skillz optimize --draft`: has a model write near misses, into a file of their own.
import { join } from "node:path";
import { stringify } from "yaml";
import { metered } from "../../agent/agent.ts";
import { connectAgent } from "../../agent/connect.ts";
import { lstatIfExists } from "../../core/disk.ts";
import { UsageError } from "../../core/errors.ts";
import { fileOf, filesOf } from "../../core/files.ts";
import { type Locale, translate } from "../../core/locale.ts";
import { ModelError } from "../../model/model.ts";
import { createFiles } from "../../place/merge.ts";
import { modelCost } from "../layers.ts";
import type { EvalObserver } from "../progress.ts";
import type { TriggerCost } from "../trigger/trigger.ts";
import type { OptimizeSettings } from "./optimize.ts";
import { nearMissQuestion } from "./questions.ts";
import { promptKey, splitPrompts } from "./split.ts";
import { readOptimizedSubject } from "./subject.ts";

const DRAFT_FILE = "evals/near-misses.yaml";

export interface DraftReport {
  /** Absolute. */
  readonly file: string;
  readonly drafted: readonly string[];
  readonly cost: TriggerCost;
}

const HEADING = {
  en: "# A model wrote these. Delete any that should load the skill.",
  zh: "# 以下提示词由模型撰写。请删除其中应当加载该技能的条目。",
};

export async function draftNearMisses(
  word: string,
  settings: OptimizeSettings & { readonly locale: Locale },
  observer: EvalObserver,
): Promise<DraftReport> {
  if (settings.write) {
    throw new UsageError(
      "bad_usage",
      { en: "--draft and --write cannot be used together.", zh: "--draft 和 --write 不能同时使用。" },
      { hint: { en: "Draft first, read the prompts, and then optimize.", zh: "请先起草并检查提示词，再进行优化。" } },
    );
  }
  const { target, subject, plan } = await readOptimizedSubject(word, settings);
  const file = join(target.path, DRAFT_FILE);
  if (lstatIfExists(file)) {
    throw new UsageError(
      "exists",
      { en: `${file} exists already.`, zh: `${file} 已存在。` },
      {
        hint: {
          en: "Rename it to keep its prompts, and draft again.",
          zh: "请将它改名以保留其中的提示词，然后重新起草。",
        },
      },
    );
  }
  const { agent, spent } = metered(await connectAgent(settings, [target.config]));
  const question = nearMissQuestion(subject.skill, splitPrompts(plan.prompts).training);
  const answer = await observer.step({ label: { en: "Drafting prompts", zh: "正在起草提示词" } }, ({ signal }) =>
    agent.ask(question, { signal }),
  );
  const byKey = new Map(answer?.map((prompt) => [promptKey({ prompt }), prompt]));
  for (const known of plan.prompts) byKey.delete(promptKey(known));
  const drafted = [...byKey.values()];
  if (drafted.length === 0) {
    throw new ModelError("undecided", { en: "The model gave no new prompt.", zh: "模型没有给出新的提示词。" });
  }
  const list = { should_not_activate: drafted.map((prompt) => ({ prompt, model_written: true })) };
  const text = `${translate(HEADING, settings.locale)}\n${stringify(list, { lineWidth: 0 })}`;
  createFiles(target.path, filesOf([[DRAFT_FILE, fileOf(text)]]));
  return {
    file,
    drafted,
    cost: { ...modelCost(agent, spent.usage, spent.uncounted), requests: spent.requests, cachedRuns: 0 },
  };
}
