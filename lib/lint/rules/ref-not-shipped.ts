import type { Range } from "../../core/diagnostic.ts";
import { BUNDLE_FILE, LEFT_OUT_REASONS } from "../../skill/shipping.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { nameOf } from "../content/inventory.ts";
import { type BrokenReference, brokenReferencesOf } from "../content/references.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

export const refNotShipped: Rule = {
  id: "ref-not-shipped",
  scope: "content",
  severity: "error",
  summary: { en: "The files that the skill refers to are shipped", zh: "技能引用的文件必须随技能发布" },
  explanation: {
    en: "Sources, tests and private files are left out when a skill is built, packed or installed. A reference to one works in your folder and nowhere else.",
    zh: "构建、打包或安装技能时，源码、测试和私密文件都会被排除。对它们的引用只在你自己的文件夹里有效。",
  },
  examples: {
    bad: withBody("Compare with [the cases](evals/cases.md).", { "evals/cases.md": "Two cups.\n" }),
    good: withBody("Compare with [the cases](references/cases.md).", { "references/cases.md": "Two cups.\n" }),
  },
  *check(context) {
    const broken = brokenReferencesOf(context);
    for (const { file, range, written, presence, severity } of [...broken, ...namedSecrets(context, broken)]) {
      if (presence.state !== "left-out") continue;
      const { path, reason } = presence.leftOut;
      const { en, zh } = LEFT_OUT_REASONS[reason];
      yield {
        file,
        range,
        // A placeholder had nothing to tell the agent.
        severity: reason === "litter" && severity === "error" ? "warn" : severity,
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
  },
};

const SCRIPT_FILE = /\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|ps1)$|^(?:scripts|bin)\/[^.]+$/i;
/** Each is searched for in every script, so their number is bounded. */
const MAX_SECRETS = 50;

/** The first place where SKILL.md or a script names each file that is withheld as a secret, and not yet reported. */
function* namedSecrets(context: RuleContext, reported: readonly BrokenReference[]): Generator<BrokenReference> {
  const secrets = context.skill.leftOut.filter(({ path, reason }) => reason === "private" && !path.endsWith("/"));
  for (const leftOut of secrets.slice(0, MAX_SECRETS)) {
    const { path } = leftOut;
    const name = nameOf(path);
    if (reported.some((reference) => reference.path === path)) continue;
    // Without a dot, a name such as "credentials" is also a word.
    const written = name.includes(".") || name.includes("_") ? name : path;
    for (const { file, text } of documentsOf(context)) {
      // SKILL.md names a hidden file such as .env to have the user make their own.
      if (file === context.manifest.file ? /^\.|^[a-z]+$/.test(written) : !SCRIPT_FILE.test(file)) continue;
      const range = findName(text, written);
      if (!range) continue;
      yield { file, range, written: path, path, presence: { state: "left-out", leftOut }, severity: "warn" };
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
