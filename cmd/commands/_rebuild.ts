import { defineCommand } from "../cli/command.ts";
import { untilInterrupted } from "../cli/watching.ts";

export default defineCommand({
  summary: { en: "One round of dev, in a process of its own", zh: "在独立进程中执行 dev 的一轮构建" },
  usage: "<request> <path…>",
  flags: {},
  examples: [],
  async run({ cwd, env }, [request = "", ...paths]) {
    const { rebuildTargets } = await import("../../lib/dev/rebuild.ts");
    // Ctrl-C reaches this process too, and is ignored so that it finishes what it is writing.
    return untilInterrupted(() => rebuildTargets(paths, { ...JSON.parse(request), cwd, env }));
  },
  // Only dev reads this report, as JSON.
  reporter: async () => ({ text: () => [], json: (results) => ({ results }) }),
});
