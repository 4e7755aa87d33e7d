import { itemAt } from "../../skill/markdown.ts";
import { isSample } from "../../source/folder-kinds.ts";
import { documentsOf, type TextDocument } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import type { Rule } from "../rule.ts";

const MARKER = /^(?:<{7} .*|={7}|>{7} .*)$/gm;
const TEACHES_CONFLICTS = /conflict|冲突|SEARCH/i;

export const mergeConflict: Rule = {
  id: "merge-conflict",
  scope: "content",
  severity: "error",
  summary: { en: "No file holds an unresolved merge", zh: "文件中不能留有未解决的合并冲突" },
  explanation: {
    en: "With Git's conflict markers in it, a script does not start, and instructions say two things at once. Markers in a code block or a script are taken for an example where the file speaks of conflicts.",
    zh: "留有 Git 冲突标记时，脚本无法启动，指令也会自相矛盾。如果文件本身在讲解冲突，代码块或脚本中的标记会被视为示例。",
  },
  examples: {
    bad: withBody(
      ["<".repeat(7).concat(" HEAD"), "Use grams.", "=======", "Use cups.", `${">".repeat(7)} cups`].join("\n"),
    ),
    good: withBody("Use grams."),
  },
  *check(context) {
    for (const document of documentsOf(context)) {
      const { file, text } = document;
      if (!text.includes("<<<<<<< ")) continue;
      const markers = [...text.matchAll(MARKER)];
      const teaches = isSample(file) || TEACHES_CONFLICTS.test(text);
      const first = markers.find(
        ({ 0: line, index }, at) =>
          line[0] === "<" &&
          markers[at + 1]?.[0][0] === "=" &&
          markers[at + 2]?.[0][0] === ">" &&
          !(teaches && isInCode(document, index)),
      );
      if (!first) continue;
      yield {
        file,
        range: [first.index, first.index + first[0].length],
        message: {
          en: `${file} holds the markers of an unresolved merge.`,
          zh: `${file} 中留有未解决的合并冲突标记。`,
        },
        hint: {
          en: "Keep the right side of each conflict, and remove the markers.",
          zh: "请保留每处冲突中正确的一方，并删除标记。",
        },
      };
    }
  },
};

function isInCode(document: TextDocument, offset: number): boolean {
  return !document.isMarkdown || itemAt(document.markdown.codeBlocks, offset) !== undefined;
}
