import type { ListedRule } from "../../lint/rule.ts";

/** What `trigger`, `run` and `check` report beside lint's rules. They are results of tests, so no level can be set. */
export const CHECK_RULES: readonly ListedRule[] = [
  {
    id: "test-spec",
    severity: "error",
    summary: { en: "The files of tests hold no mistake", zh: "测试文件没有错误" },
    explanation: {
      en: "`SKILL.test.yaml`, or a file in `evals/`, does not parse or has a wrong key or value. Until it is mended, the layer that reads it does not run for this skill.",
      zh: "`SKILL.test.yaml` 或 `evals/` 中的文件无法解析，或含有错误的键或值。修正之前，读取它的那一层不会对该技能运行。",
    },
  },
  {
    id: "test-failed",
    severity: "error",
    summary: { en: "The unit tests pass", zh: "单元测试通过" },
    explanation: {
      en: "A test in `src/**/*.test.ts`, or the `test` command of `SKILL.test.yaml`, failed or did not end. `skillz test` runs them alone.",
      zh: "`src/**/*.test.ts` 中的测试或 `SKILL.test.yaml` 的 `test` 命令失败或未能结束。可用 `skillz test` 单独运行。",
    },
  },
  {
    id: "start-failed",
    severity: "error",
    summary: { en: "The packed script starts", zh: "打包后的脚本能够启动" },
    explanation: {
      en: "`scripts/main.mjs --help` crashed once the skill was unpacked away from its project, with an empty environment. It may need a package or a file that does not ship.",
      zh: "技能解压到项目之外、环境变量为空时，`scripts/main.mjs --help` 崩溃了。它可能依赖了不会随技能发布的包或文件。",
    },
  },
  {
    id: "trigger-missed",
    severity: "error",
    summary: { en: "The skill loads where it should", zh: "技能在该加载时被加载" },
    explanation: {
      en: "The model loaded the skill in too few runs of this prompt. Name this kind of request in the description, and say how the skill differs from any rival that took it.",
      zh: "对这条提示词，模型加载该技能的次数太少。请在 description 中写明这类请求，并说明它与抢走提示词的技能有何不同。",
    },
  },
  {
    id: "trigger-misfired",
    severity: "error",
    summary: { en: "The skill does not load where it should not", zh: "技能在不该加载时不被加载" },
    explanation: {
      en: "The model loaded the skill for a prompt that is not its job. Narrow the description, or say there what the skill is not for.",
      zh: "模型为不属于该技能的提示词加载了它。请收窄 description，或在其中说明它不适用的场景。",
    },
  },
  {
    id: "trigger-minimum",
    severity: "error",
    summary: { en: "Precision and recall reach their minimums", zh: "精确率和召回率达到最低要求" },
    explanation: {
      en: "A score is below the `min_precision` or `min_recall` of SKILL.test.yaml. Known failures count in the scores. `skillz optimize` tries other descriptions.",
      zh: "某项得分低于 SKILL.test.yaml 中的 `min_precision` 或 `min_recall`。已知的失败也计入得分。可用 `skillz optimize` 尝试其他描述。",
    },
  },
  {
    id: "trigger-error",
    severity: "error",
    summary: { en: "Each run of a prompt reaches a decision", zh: "提示词的每次运行都有结果" },
    explanation: {
      en: "A request failed, was refused or was cut off, which says nothing about the skill. Errors are never cached, so running again repeats only those runs.",
      zh: "请求失败、被拒绝或被截断，这不能说明技能的好坏。错误不会被缓存，再次运行时只会重试这些请求。",
    },
  },
  {
    id: "task-failed",
    severity: "error",
    summary: { en: "Each task passes its checks", zh: "每个任务都通过检查" },
    explanation: {
      en: "A check failed, or the agent used up its turns or its time. The transcript and the outputs are in `.skillz/runs/`.",
      zh: "某项检查未通过，或智能体用完了轮数或时间。对话记录和产出文件保存在 `.skillz/runs/` 中。",
    },
  },
  {
    id: "task-error",
    severity: "error",
    summary: { en: "Each run of a task can be judged", zh: "任务的每次运行都能判定" },
    explanation: {
      en: "The setup failed, a request failed, was refused or was cut off, or the grader gave no evidence. The run counts in no rate. A failed install of the skill's Python packages is a warning.",
      zh: "准备步骤失败，请求失败、被拒绝或被截断，或评分模型没有给出证据。这次运行不计入任何比率。技能的 Python 软件包安装失败则是警告。",
    },
  },
  {
    id: "layer-required",
    severity: "error",
    summary: { en: "A layer that `--require` names has run", zh: "`--require` 指定的层已经运行" },
    explanation: {
      en: "A skipped layer fails nothing, so a lost key or interpreter could go unnoticed in CI. `skillz check --require LAYER` fails each skill for which that layer is skipped.",
      zh: "被跳过的层不会导致失败，因此 CI 中丢失的密钥或解释器可能无人察觉。`skillz check --require LAYER` 会让该层被跳过的每个技能都不通过。",
    },
  },
  {
    id: "publish-stale",
    severity: "error",
    summary: { en: "What was published matches its sources", zh: "已发布的内容与源文件一致" },
    explanation: {
      en: "Other people install the committed copies in `skills/`, and not the sources. Run `skillz publish`, and commit what it writes.",
      zh: "别人安装的是 `skills/` 中已提交的副本，而不是源文件。请运行 `skillz publish`，并提交它写入的文件。",
    },
  },
];
