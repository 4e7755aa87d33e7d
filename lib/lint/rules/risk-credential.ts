import { matchesOf } from "../content/cues.ts";
import { withBody } from "../content/example.ts";
import { NO_BOUNDARY } from "../content/risks.ts";
import type { Rule } from "../rule.ts";

const TOKENS = [
  String.raw`sk-(?:ant-|proj-|or-)?[\w-]{32,200}`,
  String.raw`[sr]k_live_\w{24,200}`,
  String.raw`AKIA[A-Z\d]{16}\b`,
  String.raw`gh[opsu]_\w{36,200}`,
  String.raw`github_pat_\w{50,200}`,
  String.raw`glpat-[\w-]{20,200}`,
  String.raw`xox[abprs]-\d[\w-]{24,200}`,
  String.raw`AIza[\w-]{35}`,
  String.raw`(?:npm|hf)_[A-Za-z\d]{34,40}\b`,
  String.raw`hooks\.slack\.com/services/T\w{8,12}/B\w{8,12}/\w{24}`,
];
const IN_ADDRESS = String.raw`(?<=://[\w.-]{1,40}:)[\w%+=!.-]{12,99}(?=@(?!localhost|127\.)[\w-]{1,63}\.)`;
const IS = `["']? ?[=:] ?["']?`;
const KEY_NAME = "(?:api[_-]?key|(?:access|secret)_key|_secret|(?:access|auth|api|bot|github)_token)";
const ASSIGNED = String.raw`(?<=${KEY_NAME}${IS}|Bearer )[\w+/-]{32,200}(?![\w.(+/-])`;
const PASSWORD = String.raw`(?<=password${IS})\w[\w!@#%^&*+/-]{11,99}(?=["'\s\`])`;
const CREDENTIAL = new RegExp(
  `(?<![\\w-])(?:${[...TOKENS, IN_ADDRESS, ASSIGNED, PASSWORD].join("|")})|-----BEGIN [A-Z ]{0,12}PRIVATE KEY-----`,
  "gi",
);
const KEY_MATERIAL = /^(?:\s|\\n){1,20}[A-Za-z\d+/]{60}/;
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

export const riskCredential: Rule = {
  id: "risk-credential",
  severity: "warn",
  summary: { en: "No credential is written into the skill", zh: "技能中不应写入凭据" },
  explanation: {
    en: `Whoever gets the skill gets the key, and so does the model's provider. Reports private keys, the tokens of well-known services, and random-looking passwords in addresses and settings. Placeholders are left alone. ${NO_BOUNDARY.en}`,
    zh: `拿到技能的人都会得到这个密钥，模型服务商也一样。本规则报告私钥、常见服务的令牌，以及地址和配置中看似随机的密码，不报告占位符。${NO_BOUNDARY.zh}`,
  },
  examples: {
    bad: withBody("Connect to `postgres://cook:q7Rw2Zk9Lp4Vx8Tn@db.example.com/recipes`."),
    good: withBody("Connect to `$DATABASE_URL`."),
  },
  *check(subject) {
    for (const { document, range, found } of matchesOf(subject, "credential", CREDENTIAL)) {
      const isReal = found.startsWith("-----")
        ? KEY_MATERIAL.test(document.text.slice(range[1], range[1] + 120))
        : !MADE_UP.test(found) && looksRandom(found);
      if (!isReal) continue;
      yield {
        file: document.file,
        range,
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
