import { UsageError } from "../../lib/core/errors.ts";
import { defineCommand } from "../cli/command.ts";
import { SHELLS } from "../cli/completions/shells.ts";

const WRITERS = {
  bash: () => import("../cli/completions/bash.ts"),
  zsh: () => import("../cli/completions/zsh.ts"),
  fish: () => import("../cli/completions/fish.ts"),
};

export default defineCommand({
  listed: ["other", 1],
  summary: { en: "Print the completions for bash, zsh or fish", zh: "输出 bash、zsh 或 fish 的补全脚本" },
  usage: "<shell>",
  flags: {},
  examples: [
    'eval "$(skillz completions bash)"',
    "skillz completions zsh > ~/.zfunc/_skillz",
    "skillz completions fish > ~/.config/fish/completions/skillz.fish",
  ],
  async run({ view }, [typed = ""]) {
    const shell = SHELLS.find((known) => known === typed.toLowerCase());
    if (!shell) {
      throw new UsageError("bad_usage", {
        en: `The shell must be one of ${SHELLS.join(", ")}, not "${typed}".`,
        zh: `shell 只能是 ${SHELLS.join(", ")} 之一，而不是“${typed}”。`,
      });
    }
    const { completionTable } = await import("../cli/completions/table.ts");
    return { shell, script: (await WRITERS[shell]()).script(await completionTable(view.say)) };
  },
  reporter: async () => (await import("../../lib/report/completions.ts")).completionsReporter,
});
