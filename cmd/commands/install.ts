import { defineCommand } from "../cli/command.ts";
import { STORE_FLAG } from "../cli/flags.ts";
import { withProgress } from "../cli/progress.ts";
import { PLACEMENT_FLAGS, placementRequest } from "../flags/install.ts";

export default defineCommand({
  listed: ["use", 5],
  summary: {
    en: "Put skills where agents look, or restore the lock",
    zh: "把技能放到智能体会读取的位置，或按锁文件还原",
  },
  usage: "[source…]",
  flags: {
    ...PLACEMENT_FLAGS,
    skill: {
      value: "NAME",
      repeatable: true,
      description: { en: "Only this skill of the source", zh: "只安装来源中的这个技能" },
    },
    "no-lint": { description: { en: "Do not lint the skills first", zh: "安装前不运行 lint" } },
    store: STORE_FLAG,
  },
  examples: [
    "skillz install daily-report",
    "skillz install acme/kit#v2 --skill pdf",
    "skillz install",
    "skillz install ./pdf.zip --global --host claude-code",
    "skillz install ./skills --dry-run",
    "skillz install store:daily-report",
  ],
  async run(context, words, flags) {
    const [{ installSkills }, { fetchPrompts, installPrompts }] = await Promise.all([
      import("../../lib/install/install-many.ts"),
      import("../cli/install-prompts.ts"),
    ]);
    const store = flags.store === undefined ? undefined : context.resolvePath(flags.store);
    const request = {
      ...placementRequest(context, flags),
      ...installPrompts(context, flags["dry-run"]),
      lint: !flags["no-lint"],
      skills: flags.skill,
      ...fetchPrompts(context),
      store,
    };
    const label = { en: "Installing", zh: "正在安装" };
    return withProgress(context, { label }, (watch) => installSkills(words, { ...request, ...watch }));
  },
  reporter: async () => (await import("../../lib/report/install.ts")).installReporter,
});
