import { UsageError } from "../../../lib/core/errors.ts";
import { quoteShell } from "../../../lib/core/escape.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { MESSAGE_FLAG, numberArgument, withStore } from "../../flags/store.ts";

const FORMS = {
  en: "Give a version from skillz store history for one file, or an id and --to CHANGE for the whole skill.",
  zh: "恢复单个文件请给出 skillz store history 中的版本号；恢复整个技能请给出 id 和 --to CHANGE。",
};

export default defineCommand({
  listed: ["serve", 8],
  summary: { en: "Bring back a file's version, or a whole skill", zh: "恢复文件的某个版本，或恢复整个技能" },
  usage: "<version-id|id>",
  flags: {
    to: {
      value: "CHANGE",
      count: true,
      description: { en: "Put the whole skill back as that change left it", zh: "把整个技能恢复到该次变更之后的状态" },
    },
    message: MESSAGE_FLAG,
    store: STORE_FLAG,
  },
  examples: ["skillz store revert 12", "skillz store revert my-skill --to 3"],
  async run(context, [word = ""], { to, message, store: file }) {
    if (!to && /\p{L}/u.test(word)) throw changeNeeded(word);
    const request = to ? { id: word, to } : { version_id: numberArgument(word, FORMS) };
    const { revert } = await import("../../../lib/shelf/revert.ts");
    return withStore(context, file, (store) => revert(store, { ...request, message }, context.locale));
  },
  reporter: async () => (await import("../../../lib/report/store/writes.ts")).revertReporter,
});

function changeNeeded(id: string): UsageError {
  const [history, again] = [
    `skillz store history ${quoteShell(id)}`,
    `skillz store revert ${quoteShell(id)} --to CHANGE`,
  ];
  return new UsageError(
    "bad_usage",
    { en: `To revert the skill "${id}", say to which change.`, zh: `要恢复技能“${id}”，请指明恢复到哪次变更。` },
    { hint: { en: `Find it with ${history}, then run ${again}.`, zh: `先用 ${history} 查看，再运行 ${again}。` } },
  );
}
