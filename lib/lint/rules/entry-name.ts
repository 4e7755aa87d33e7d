import { ENTRY_FILE } from "../../skill/manifest.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const TEXT = "---\nname: demo\ndescription: Rescales recipes.\n---\n";

export const entryName: Rule = {
  id: "entry-name",
  scope: "manifest",
  severity: "error",
  summary: { en: "The entry file is spelt SKILL.md", zh: "入口文件名必须是 SKILL.md" },
  explanation: {
    en: "Of the measured hosts only pi reads `skill.md`. A disk that ignores letter case hides the fault until the skill reaches Linux. `--fix` renames the file.",
    zh: "实测的宿主中只有 pi 会读取 `skill.md`。在不区分大小写的磁盘上，这个问题要到技能进入 Linux 后才会暴露。`--fix` 会重命名该文件。",
  },
  examples: { bad: { "skill.md": TEXT }, good: { "SKILL.md": TEXT } },
  *check(context) {
    const { file } = context.manifest;
    if (file === ENTRY_FILE) return;
    yield {
      severity: "warn",
      drops: droppedFor(context, ["entry-name"]),
      message: { en: `The file is named ${file}, not SKILL.md.`, zh: `文件名是 ${file}，而不是 SKILL.md。` },
      hint: { en: `Rename it. In git: git mv ${file} SKILL.md`, zh: `请重命名。在 git 中：git mv ${file} SKILL.md` },
      fix: { edits: [], renameTo: ENTRY_FILE },
    };
  },
};
