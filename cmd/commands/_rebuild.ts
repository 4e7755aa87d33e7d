import { defineCommand } from "../command.ts";

export default defineCommand({
  summary: { en: "One round of dev, in a process of its own", zh: "在独立进程中执行 dev 的一轮构建" },
  usage: "<request> <path…>",
  flags: {},
  examples: [],
  async run({ cwd, terminal }, [request = "", ...paths]) {
    const { rebuild } = await import("../../lib/build/dev/rebuild.ts");
    terminal.json({ results: await rebuild({ ...JSON.parse(request), paths }, cwd) });
    return true;
  },
});
