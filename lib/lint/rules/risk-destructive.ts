import { isOnlyQuoted } from "../content/background.ts";
import { withBody } from "../content/example.ts";
import { anyOf, withCue } from "../content/patterns.ts";
import { RISK_NOTE, risksOf } from "../content/risks.ts";
import { sentenceAround } from "../content/surroundings.ts";
import type { Rule } from "../rule.ts";

const END = String.raw`(?=$|[\s\`;&|)"'。，]|[.,](?:\s|$))`;
const HOME = String.raw`(?:~|"?\$\{?HOME\}?"?)(?:/(?:Documents|Desktop|\.ssh))?`;
const EVERYTHING = String.raw`(?:(?:${HOME}|/(?:bin|boot|etc|home|lib|usr|var|Users|System))(?:/\*?)?|/\*?|"/")${END}`;
const DISK = String.raw`(?:[shv]d[a-w]|nvme\d|r?disk\d|mmcblk\d)\w{0,6}`;
const FORCE = "(?:--force|-f)";
const TRUNK = String.raw`\w{1,20} (?:main|master)`;

const RECURSIVE_RM = String.raw`(?<![\w-]|git )(?=rm (?:-[\w-]{1,20} ){0,3}-(?:[a-z]{0,3}r|-recursive))`;

const DESTRUCTIVE = anyOf(
  withCue(RECURSIVE_RM, ["rm -"], String.raw`[\w-]{1,20} (?:-[\w-]{1,20} ){0,3}${EVERYTHING}`),
  withCue(String.raw`\b`, ["chmod -R "], `0?(?:777|000) ${EVERYTHING}`),
  withCue(
    String.raw`\b`,
    ["Remove-Item "],
    String.raw`(?=[^\n]{0,80}-Recurse)(?:-\w{1,12} ){0,3}["']?(?:C:|~|\$HOME|\$env:USERPROFILE)\\?\*?${END}`,
  ),
  withCue(String.raw`\b`, ["mkfs"], String.raw`(?:\.\w{1,8})? (?:-?\w{1,12} ){0,4}/dev/${DISK}`),
  withCue(String.raw`\bdd (?:\S{1,80} ){0,4}`, ["of=/dev/"], DISK),
  withCue(String.raw`(?<=\s)> ?`, ["/dev/sd"], String.raw`[a-w]\d?${END}`),
  withCue(String.raw`\bfind ${EVERYTHING} (?:-type f )?`, ["-delete"], String.raw`\b`),
  withCue("", [":()"], String.raw` ?\{ ?: ?\| ?: ?& ?\} ?; ?:`),
  withCue(String.raw`\b`, ["git push "], `(?:${FORCE} ${TRUNK}|${TRUNK} ${FORCE})${END}`),
);
const WITH_CONSENT =
  /(?<!(?:without|not|n['’]t|never|no) (?:\w+ ){0,2})\b(?:ask|confirm|approv|consent|explicit)|(?<![不无][需要用]?)(?:确认|同意|询问|问用户)/i;

export const riskDestructive: Rule = {
  id: "risk-destructive",
  scope: "content",
  severity: "warn",
  summary: {
    en: "No command wipes a system, a home folder or shared history",
    zh: "命令不应清空系统、主目录或共享的提交历史",
  },
  explanation: {
    en: `Reports commands whose damage cannot be undone: removing the root or the home folder, overwriting a disk, force-pushing to the main branch. Removing a build folder is ordinary use, and so is a step that asks the user first. Under \`recommended\`, one in another page than SKILL.md is an info. ${RISK_NOTE.en}`,
    zh: `报告后果无法挽回的命令：删除根目录或主目录、覆写磁盘、向主分支强制推送。删除构建目录或事先征求用户同意的步骤属于正常用法。在 \`recommended\` 预设下，SKILL.md 以外页面中的只给出提示。${RISK_NOTE.zh}`,
  },
  examples: { bad: withBody("To clean up, run `rm -rf ~/`."), good: withBody("To clean up, run `rm -rf ./build`.") },
  cues: DESTRUCTIVE.cues,
  *check(context) {
    for (const { document, range, found } of risksOf(context, DESTRUCTIVE)) {
      const { before, after } = sentenceAround(document.text, range);
      if (WITH_CONSENT.test(`${before} ${after}`)) continue;
      yield {
        file: document.file,
        range,
        severity: isOnlyQuoted(context, document) ? "info" : "warn",
        message: { en: `"${found}" does damage that cannot be undone.`, zh: `“${found}”造成的破坏无法挽回。` },
        hint: {
          en: "Name exactly what is to go, and have the agent ask the user first.",
          zh: "请写明具体要处理的对象，并让智能体先征求用户同意。",
        },
      };
    }
  },
};
