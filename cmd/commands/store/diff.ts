import type { RevisionRange } from "../../../lib/shelf/diff.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { numberArgument, withStore } from "../../flags/store.ts";

const WHICH = {
  en: "Give a change from skillz store history, or a range such as 2..5.",
  zh: "请给出 skillz store history 中的变更编号，或形如 2..5 的范围。",
};

export default defineCommand({
  listed: ["serve", 7],
  summary: { en: "Show a change or a range of them, as a Git patch", zh: "以 Git 补丁形式查看某次或某段变更" },
  usage: "<id> [change|A..B]",
  flags: { store: STORE_FLAG },
  examples: ["skillz store diff my-skill", "skillz store diff my-skill 3", "skillz store diff my-skill 2..5"],
  async run(context, [id = "", typed], { store: file }) {
    const range: RevisionRange = typed === undefined ? {} : parseRange(typed);
    const { findRepositoryFolder, readDiff } = await import("../../../lib/store/diff.ts");
    return withStore(context, file, (store) => ({
      ...readDiff(store, id, range),
      folder: findRepositoryFolder(store, id, context.cwd),
      isRange: range.from !== undefined,
      isForTerminal: context.terminal.streams.stdout.isTTY === true,
    }));
  },
  reporter: async () => (await import("../../../lib/report/store/diff.ts")).diffReporter,
});

/** `A..` runs to the last change, and `..B` from before the first. */
function parseRange(word: string): RevisionRange {
  const [, from, to] = /^(\d*)\.\.(\d*)$/.exec(word) ?? [];
  if (from === undefined) return { to: numberArgument(word, WHICH) };
  return { from: Number(from) && numberArgument(from, WHICH), to: to ? numberArgument(to, WHICH) : undefined };
}
