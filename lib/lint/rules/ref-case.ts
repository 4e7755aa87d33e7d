import { withBody } from "../content/example.ts";
import { brokenReferencesOf } from "../content/references.ts";
import type { Rule } from "../rule.ts";

export const refCase: Rule = {
  id: "ref-case",
  scope: "content",
  severity: "error",
  summary: { en: "A path is spelt as its file is", zh: "路径的写法与文件一致" },
  explanation: {
    en: "macOS and Windows find a file in any letter case, and Windows takes backslashes. Linux, where hosted agents run, does neither. A bare name in prose is a warning, and under `recommended` an info where the file lies in a subfolder, since it may mean another.",
    zh: "macOS 和 Windows 查找文件时不区分大小写，Windows 还接受反斜杠；而云端智能体所在的 Linux 两者都不支持。正文中单独出现的文件名只给出警告；在 `recommended` 预设下，如果该文件位于子文件夹中，所指的可能是另一个文件，因此只给出提示。",
  },
  examples: {
    bad: withBody("For the forms, read FORMS.md.", { "forms.md": "Fill them in.\n" }),
    good: withBody("For the forms, read forms.md.", { "forms.md": "Fill them in.\n" }),
  },
  *check(context) {
    for (const { file, range, written, target, severity } of brokenReferencesOf(context)) {
      if (target.state !== "misspelt") continue;
      const text = respell(written, target.actual);
      const isNamesake = severity === "warn" && !written.includes("/") && target.actual.includes("/");
      yield {
        file,
        range,
        severity: isNamesake && context.settings.preset === "recommended" ? "info" : severity,
        message: {
          en: `${written} is not found on Linux: the file is ${target.actual}.`,
          zh: `在 Linux 上找不到 ${written}：实际文件是 ${target.actual}。`,
        },
        hint: { en: "Spell the path as the file is spelt.", zh: "请按文件的实际写法书写路径。" },
        fix: text === undefined ? undefined : { edits: [{ range, text }] },
      };
    }
  },
};

/** Changes letter case and backslashes, and nothing else. Undefined where that is not enough. */
function respell(written: string, actual: string): string | undefined {
  const [, start = "", rest = "", end = ""] = /^((?:\.\.?\/)*)(.*?)(\/?)$/s.exec(written.replaceAll("\\", "/")) ?? [];
  const tail = actual.split("/").slice(-rest.split("/").length).join("/");
  const right = [tail, tail.replaceAll(" ", "%20")].find((form) => form.toLowerCase() === rest.toLowerCase());
  return right && start + right + end;
}
