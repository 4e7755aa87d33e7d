import { defineCommand } from "../cli/command.ts";
import { untilInterrupted } from "../cli/watching.ts";

export default defineCommand({
  summary: { en: "One round of dev, in a process of its own", zh: "在独立进程中执行 dev 的一轮构建" },
  usage: "<request> <path…>",
  flags: {},
  examples: [],
  async run({ cwd, terminal }, [request = "", ...paths]) {
    const { rebuild } = await import("../../lib/build/dev/rebuild.ts");
    // Ctrl-C reaches this process too, which finishes what it is writing.
    terminal.json({ results: await untilInterrupted(() => rebuild({ ...JSON.parse(request), paths }, cwd)) });
    return true;
  },
});
