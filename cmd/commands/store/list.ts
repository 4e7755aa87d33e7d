import type { StoreListing } from "../../../lib/report/store/list.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { withStore } from "../../flags/store.ts";

export default defineCommand({
  listed: ["serve", 3],
  summary: { en: "List the stored skills", zh: "列出存储库中的技能" },
  usage: "",
  flags: {
    deleted: {
      description: { en: "List the deleted ones, which can be brought back", zh: "列出已删除、可找回的技能" },
    },
    store: STORE_FLAG,
  },
  examples: ["skillz store list", "skillz store list --deleted", "skillz store list --store team.db --json"],
  run: (context, _args, { deleted, store: file }) =>
    withStore(
      context,
      file,
      (store): StoreListing =>
        deleted ? { deleted: store.deleted() } : { storePath: store.path, skills: store.list() },
    ),
  reporter: async () => (await import("../../../lib/report/store/list.ts")).storeListReporter,
});
