import { escapeTerminal } from "../../../lib/core/escape.ts";
import type { Paint } from "../../../lib/report/style.ts";
import { changeRecord } from "../../../lib/tools/records.ts";
import { changeOf } from "../../../lib/tools/revert.ts";
import { defineCommand } from "../../cli/command.ts";
import { STORE_FLAG } from "../../cli/flags.ts";
import { changeHeading, numberArgument, withStore } from "../../store.ts";

const WHICH = { en: "skillz store history numbers the changes.", zh: "skillz store history 会列出各次变更的编号。" };

export default defineCommand({
  listed: ["serve", 6],
  summary: { en: "Show what a change did, by default the last", zh: "查看某次变更的内容，默认是最近一次" },
  usage: "<id> [change]",
  flags: { store: STORE_FLAG },
  examples: ["skillz store diff my-skill", "skillz store diff my-skill 3"],
  run: (context, [id = "", typed], flags) =>
    withStore(context, flags.store, async (store) => {
      const { json, terminal } = context;
      const change = changeOf(store, id, typed === undefined ? undefined : numberArgument(typed, WHICH));
      const { diffSkills } = await import("../../../lib/store/diff.ts");
      const diff = diffSkills(store.history.at(id, change.revision - 1), store.history.at(id, change.revision));
      if (json) {
        terminal.json({ id, ...changeRecord(change), ...diff });
        return true;
      }
      terminal.print(changeHeading(terminal, change));
      for (const { field, from, to } of diff.details) {
        if (from !== null) terminal.print(terminal.paint.red(`  - ${field}: ${JSON.stringify(from)}`));
        if (to !== null) terminal.print(terminal.paint.green(`  + ${field}: ${JSON.stringify(to)}`));
      }
      for (const { patch } of diff.files) {
        // Piped, a patch is exact, so that git can apply it.
        if (terminal.streams.stdout.isTTY) terminal.print(painted(patch, terminal.paint));
        else terminal.raw(patch);
      }
      return true;
    }),
});

/** A line end that changed has to be seen, so a carriage return shows as ^M, as it does in git. */
function painted(patch: string, paint: Paint): string {
  const lines = patch.slice(0, -1).split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const brushes: Readonly<Record<string, Paint["red"]>> = { "+": paint.green, "-": paint.red, "@": paint.cyan };
  return lines
    .map((line, index) => {
      const brush = firstHunk === -1 || index < firstHunk ? paint.bold : brushes[line.charAt(0)];
      const text = escapeTerminal(line.replace(/\r$/, brush ? "^M" : ""));
      return brush ? brush(text) : text;
    })
    .join("\n");
}
