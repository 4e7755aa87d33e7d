import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { numberArgument, withStore } from "../../flags/store.ts";

const WHICH = { en: "skillz store history numbers the changes.", zh: "skillz store history 会列出各次变更的编号。" };

export default defineCommand({
  listed: ["serve", 6],
  summary: { en: "Show what a change did, by default the last", zh: "查看某次变更的内容，默认是最近一次" },
  usage: "<id> [change]",
  flags: { store: STORE_FLAG },
  examples: ["skillz store diff my-skill", "skillz store diff my-skill 3"],
  async run(context, [id = "", typed], flags) {
    const change = typed === undefined ? undefined : numberArgument(typed, WHICH);
    const { readChange } = await import("../../../lib/store/diff.ts");
    const report = await withStore(context, flags.store, (store) => readChange(store, id, change));
    return { ...report, isForTerminal: context.terminal.streams.stdout.isTTY === true };
  },
  reporter: async () => (await import("../../../lib/report/store/diff.ts")).diffReporter,
});
