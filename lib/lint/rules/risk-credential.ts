import type { Range } from "../../core/diagnostic.ts";
import { isTestFile } from "../commands/commands.ts";
import { isOnlyQuoted } from "../content/background.ts";
import { withBody } from "../content/example.ts";
import { anyOf, followedBy, matchesInText, matchesOf, precededBy, withCue } from "../content/patterns.ts";
import { NO_BOUNDARY } from "../content/risks.ts";
import { lineBefore } from "../content/surroundings.ts";
import type { Rule } from "../rule.ts";

const WORD_START = String.raw`(?<![\w-])`;
const IS = `["']? ?[=:] ?["']?`;
const KEY_NAMES = [
  ...["apikey", "api_key", "api-key", "access_key", "secret_key", "_secret"],
  ...["access", "auth", "api", "bot", "github"].map((kind) => `${kind}_token`),
];
const LONG_VALUE = String.raw`${WORD_START}[\w+/-]{32,200}(?![\w.(+/-])`;

const CREDENTIAL = anyOf(
  withCue(WORD_START, ["sk-"], String.raw`(?:ant-|proj-|or-)?[\w-]{32,200}`),
  withCue(WORD_START, ["sk_live_", "rk_live_"], String.raw`\w{24,200}`),
  withCue(WORD_START, ["AKIA"], String.raw`[A-Z\d]{16}\b`),
  withCue(WORD_START, ["gho_", "ghp_", "ghs_", "ghu_"], String.raw`\w{36,200}`),
  withCue(WORD_START, ["github_pat_"], String.raw`\w{50,200}`),
  withCue(WORD_START, ["glpat-"], String.raw`[\w-]{20,200}`),
  withCue(WORD_START, ["xox"], String.raw`[abprs]-\d[\w-]{24,200}`),
  withCue(WORD_START, ["AIza"], String.raw`[\w-]{35}`),
  withCue(WORD_START, ["npm_", "hf_"], String.raw`[A-Za-z\d]{34,40}\b`),
  withCue(WORD_START, ["hooks.slack.com/services/T"], String.raw`\w{8,12}/B\w{8,12}/\w{24}`),
  followedBy(
    String.raw`(?<=://[\w.-]{1,40}:)[\w%+=!.-]{12,99}`,
    withCue("", ["@"], String.raw`(?!localhost|127\.)[\w-]{1,63}\.`),
  ),
  precededBy(withCue("", KEY_NAMES, IS), LONG_VALUE),
  precededBy(withCue("", ["Bearer "]), LONG_VALUE),
  precededBy(withCue("", ["password"], IS), String.raw`\w[\w!@#%^&*+/-]{11,99}(?=["'\s\`])`),
  withCue("-----BEGIN [A-Z ]{0,12}", ["PRIVATE KEY-----"]),
);
const KNOWN_FORM = /^(?:[sr]k[-_]|AKIA|gh[opsu]_|github_pat_|glpat-|xox|AIza|npm_|hf_|hooks\.slack|-----)/;
const KEY_MATERIAL = /^(?:\s|\\n){1,20}[A-Za-z\d+/]{60}/;
const SAID_TO_BE_OPEN = /(?<![a-z./])(?:public|publishable|anon|demo)[ _-]?(?:\w+[ _-])?(?:key|token)|公开/i;
const MADE_UP =
  /example|sample|your|dummy|fake|test|redacted|placeholder|changeme|ssw[o0]rd|xxxx|(.)\1{5}|12345|abcde|^pk_/i;

/** Words and row numbers do not switch between letters, capitals and digits as often as a real secret does. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  // Two words and a number, as in SecurePass123, make a short text switch often enough.
  const least = text.length / (text.length < 20 ? 2 : 4);
  return (
    text.startsWith("AKIA") || (runs >= least && !/(?:[-_][a-z]{3,}){3}/.test(text) && /\d|[a-z][A-Z]{2}/.test(text))
  );
}

function isReal(text: string, [start, end]: Range): boolean {
  const found = text.slice(start, end);
  if (found.startsWith("-----")) return KEY_MATERIAL.test(text.slice(end, end + 120));
  return !MADE_UP.test(found) && looksRandom(found);
}

/** What this rule would report in any text, such as a bundle. */
export function findCredentials(text: string): Range[] {
  return matchesInText(text, CREDENTIAL).filter((range) => isReal(text, range));
}

export const riskCredential: Rule = {
  id: "risk-credential",
  scope: "content",
  severity: "warn",
  summary: { en: "No credential is written into the skill", zh: "技能中不应写入凭据" },
  explanation: {
    en: `Whoever gets the skill gets the key, and so does the model's provider. Reports private keys, the tokens of well-known services, and random-looking passwords in addresses and settings. Placeholders are left alone. Under \`recommended\`, one in a test, one that its line calls public or a demo, and a value of no known form in another page than SKILL.md, are infos. ${NO_BOUNDARY.en}`,
    zh: `拿到技能的人都会得到这个密钥，模型服务商也一样。本规则报告私钥、常见服务的令牌，以及地址和配置中看似随机的密码，不报告占位符。在 \`recommended\` 预设下，测试中的凭据，所在行称其为公开、演示用途的，以及 SKILL.md 以外页面中不属于已知格式的值，只给出提示。${NO_BOUNDARY.zh}`,
  },
  examples: {
    bad: withBody("Connect to `postgres://cook:q7Rw2Zk9Lp4Vx8Tn@db.example.com/recipes`."),
    good: withBody("Connect to `$DATABASE_URL`."),
  },
  cues: CREDENTIAL.cues,
  *check(context) {
    for (const { document, range } of matchesOf(context, CREDENTIAL)) {
      if (!isReal(document.text, range)) continue;
      const isHarmless = isTestFile(document.file) || SAID_TO_BE_OPEN.test(lineBefore(document.text, range[0]));
      const isExample = isOnlyQuoted(context, document) && !KNOWN_FORM.test(document.text.slice(...range));
      yield {
        file: document.file,
        range,
        severity: isExample || (isHarmless && context.settings.preset === "recommended") ? "info" : "warn",
        // The value stays out of the message, which ends up in logs and comments.
        message: { en: "This looks like a real credential.", zh: "这看起来是真实的凭据。" },
        hint: {
          en: "Revoke it, and read the new one from an environment variable.",
          zh: "请吊销它，并改为从环境变量读取新的凭据。",
        },
      };
    }
  },
};
