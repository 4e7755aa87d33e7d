import type { Range } from "../../core/diagnostic.ts";
import { nameOf } from "../../core/paths.ts";
import { BUNDLE_FILE, LEFT_OUT_REASONS } from "../../skill/shipping.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { gitIgnoredReferences } from "../content/git-ignored.ts";
import { pathsOf } from "../content/paths.ts";
import { type BrokenReference, brokenReferencesOf } from "../content/references.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

export const refNotShipped: Rule = {
  id: "ref-not-shipped",
  scope: "content",
  severity: "error",
  summary: { en: "The files that the skill refers to are shipped", zh: "技能引用的文件必须随技能发布" },
  explanation: {
    en: "Sources, tests and private files are left out when a skill is built, packed or installed. A reference to one works in your folder and nowhere else, and so does one to a file that Git ignores. Tests do travel with a plugin or a project. Under the `recommended` preset, a reference to a test or an eval is an info, and one in SKILL.md to test data a warning.",
    zh: "构建、打包或安装技能时，源码、测试和私密文件都会被排除。对它们的引用只在你自己的文件夹里有效，引用被 Git 忽略的文件也是如此。测试会随插件或项目一同分发。在 `recommended` 预设下，引用测试或评测只给出提示，在 SKILL.md 中引用测试数据则是警告。",
  },
  examples: {
    bad: withBody("Compare with [the cases](evals/cases.md).", { "evals/cases.md": "Two cups.\n" }),
    good: withBody("Compare with [the cases](references/cases.md).", { "references/cases.md": "Two cups.\n" }),
  },
  *check(context) {
    const broken = brokenReferencesOf(context);
    for (const { file, range, written, target, severity } of [...broken, ...namedSecrets(context, broken)]) {
      if (target.state !== "left-out") continue;
      const { path, reason } = target.leftOut;
      // A plugin or a project is used as Git has it.
      const isInGit = reason === "test" || reason === "project";
      if (isInGit && pathsOf(context).travel.kind !== "alone") continue;
      const isMild = isInGit && context.settings.preset !== "authoring";
      const ceiling =
        isMild && (!isTestData(target.path) || file !== context.manifest.file)
          ? "info"
          : isMild || reason === "litter"
            ? "warn"
            : "error";
      const { en, zh } = LEFT_OUT_REASONS[reason];
      yield {
        file,
        range,
        severity: severity === "error" || ceiling === "info" ? ceiling : severity,
        message: { en: `${written} is not shipped (${en}).`, zh: `${written} 不会随技能发布（${zh}）。` },
        hint:
          reason === "source"
            ? { en: `Refer to the bundle, ${BUNDLE_FILE}.`, zh: `请改为引用打包产物 ${BUNDLE_FILE}。` }
            : {
                en: `Move what the agent needs, or list ${path} under build.include in .skillkitrc.json.`,
                zh: `请移出智能体需要的内容，或在 .skillkitrc.json 的 build.include 中列出 ${path}。`,
              },
      };
    }
    for (const { path, range } of gitIgnoredReferences(context)) {
      yield {
        range,
        severity: "warn",
        message: {
          en: `A .gitignore keeps ${path} out of the repository, so no clone has it.`,
          zh: `.gitignore 把 ${path} 排除在仓库之外，克隆下来的仓库里不会有它。`,
        },
        hint: {
          en: "Add it with git add --force, or narrow the pattern that git check-ignore --verbose shows.",
          zh: "请用 git add --force 添加它，或缩小 git check-ignore --verbose 显示的那条规则的范围。",
        },
      };
    }
  },
};

/** As opposed to a test, an eval or a folder of them, which only the skill's author runs. */
const isTestData = (path: string): boolean =>
  /\.\w+$/.test(path) && !SCRIPT_FILE.test(path) && !path.startsWith("evals/");

const SCRIPT_FILE = /\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|ps1)$|^(?:scripts|bin)\/[^.]+$/i;
/** Each is searched for in every script, so their number is bounded. */
const MAX_SECRETS = 50;

/** The first place where SKILL.md or a script names each file that is withheld as a secret, and not yet reported. */
function* namedSecrets(context: RuleContext, reported: readonly BrokenReference[]): Generator<BrokenReference> {
  const secrets = context.skill.leftOut.filter(({ path, reason }) => reason === "private" && !path.endsWith("/"));
  for (const leftOut of secrets.slice(0, MAX_SECRETS)) {
    const { path } = leftOut;
    const name = nameOf(path);
    if (reported.some((reference) => reference.target.path === path)) continue;
    // Without a dot, a name such as "credentials" is also a word.
    const written = name.includes(".") || name.includes("_") ? name : path;
    for (const { file, text } of documentsOf(context)) {
      // SKILL.md names a hidden file such as .env to have the user make their own.
      if (file === context.manifest.file ? /^\.|^[a-z]+$/.test(written) : !SCRIPT_FILE.test(file)) continue;
      const range = findName(text, written);
      if (!range) continue;
      yield { file, range, written: path, target: { state: "left-out", leftOut, path }, severity: "warn" };
      break;
    }
  }
}

/** Not `.env` in `process.env` or `.env.example`. */
function findName(text: string, name: string): Range | undefined {
  for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + 1)) {
    const end = start + name.length;
    if (!/[\w.)?-]/.test(text.charAt(start - 1)) && !/^\.?[\w-]/.test(text.slice(end, end + 2))) return [start, end];
  }
  return undefined;
}
