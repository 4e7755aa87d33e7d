import { basename } from "node:path";
import { findWorkspace, skillFoldersOf } from "../../lib/source/workspace.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  summary: { en: "The workspace's skills, for the completions", zh: "供补全脚本使用的工作区技能列表" },
  usage: "",
  flags: {},
  examples: [],
  run({ cwd, terminal }) {
    const workspace = findWorkspace(cwd);
    const names = workspace ? skillFoldersOf(workspace).map((folder) => basename(folder)) : [];
    // These land on a command line unquoted.
    for (const name of names) if (/^[\p{L}\p{N}._-]+$/u.test(name)) terminal.print(name);
    return true;
  },
});
