// The last step: the job summary, the outputs, the comment and the verdict.
import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keepComment, Refusal } from "./comment.mjs";
import { COMMENT_LIMIT, codeBlock, codeSpan, fitted, SUMMARY_LIMIT } from "./markdown.mjs";
import { annotate, booleanInput, input, pathsInput, reasonOf, say, setOutputs, step, variable } from "./runner.mjs";

/** @typedef {{ number: number, head: { sha: string, repo: { full_name: string } | null } }} PullRequest */

/** @typedef {(limit: import("./markdown.mjs").Limit) => string} Render */

const LABEL_LENGTH = 300;
/** With its code fences, which may be as long again each, this still fits in a comment. */
const PROBLEM_LENGTH = 16_000;

function readResult() {
  const reports = variable("SKILLZ_ACTION_REPORTS");
  if (!reports) {
    const problem = variable("SKILLZ_ACTION_PROBLEM");
    const verdict = say({ en: "The check could not run.", zh: "检查未能运行。" });
    /** @type {Render} */
    const render = () => `## skillz check\n\n${verdict}\n\n${codeBlock(problem.slice(0, PROBLEM_LENGTH))}\n`;
    return { outputs: { outcome: "error", passed: 0, failed: 0, reports }, render, failure: problem };
  }
  const report = JSON.parse(readFileSync(join(reports, "skillz.json"), "utf8"));
  const whole = readFileSync(join(reports, "skillz.md"), "utf8");
  /** @type {Render} */
  const render = (limit) => fitted(whole, limit);
  const { passed, failed, failedFiles = 0 } = report.summary;
  const total = passed + failed;
  const failure = [
    failed > 0 &&
      say({ en: `Skills that failed: ${failed} of ${total}.`, zh: `${total} 个技能中有 ${failed} 个未通过。` }),
    failedFiles > 0 &&
      say({ en: `Other files that failed: ${failedFiles}.`, zh: `另有 ${failedFiles} 个文件未通过。` }),
  ]
    .filter(Boolean)
    .join(" ");
  return {
    outputs: { outcome: failure ? "fail" : "pass", passed, failed, reports },
    render,
    failure,
  };
}

/**
 * The report, after a hidden marker that identifies this job's comment and before a footer that names the job.
 * @param {Render} render
 * @param {PullRequest} pull
 */
function commentOf(render, pull) {
  const identity = [pathsInput().join(", "), input("comment-key")];
  const marker = `<!-- skillz ${createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 16)} -->`;
  const labels = identity.filter((text) => text && text !== ".").map((text) => codeSpan(text.slice(0, LABEL_LENGTH)));
  const run = `${variable("GITHUB_SERVER_URL")}/${variable("GITHUB_REPOSITORY")}/actions/runs/${variable("GITHUB_RUN_ID")}`;
  const footer = [pull.head.sha, ...labels, `[${say({ en: "Log", zh: "日志" })}](${run})`].join(" · ");
  const around = (/** @type {string} */ text) => `${marker}\n${text}\n${footer}\n`;
  return around(render({ ...COMMENT_LIMIT, most: COMMENT_LIMIT.most - around("").length }));
}

/**
 * A comment that cannot be written fails nothing: the summary and the annotations say the same.
 * @param {Render} render
 * @param {PullRequest} pull
 */
async function comment(render, pull) {
  const repository = variable("GITHUB_REPOSITORY");
  const thread = { api: variable("GITHUB_API_URL"), token: input("github-token"), repository, number: pull.number };
  try {
    setOutputs({ "comment-url": await keepComment(thread, commentOf(render, pull)) });
  } catch (error) {
    const isDenied = error instanceof Refusal && error.lacksPermission;
    const isFork = isDenied && pull.head.repo?.full_name !== repository;
    // fetch quotes a header that it cannot send.
    const reason = reasonOf(error).replaceAll(thread.token, "[token]");
    const why = isFork
      ? { en: "A fork's pull request may not write one.", zh: "来自复刻仓库的拉取请求无权发表评论。" }
      : isDenied
        ? {
            en: `The job needs "pull-requests: write" (${reason}).`,
            zh: `作业需要“pull-requests: write”权限（${reason}）。`,
          }
        : { en: `The request failed (${reason}).`, zh: `请求失败（${reason}）。` };
    annotate(
      isFork ? "notice" : "warning",
      say({
        en: `No comment was written. ${why.en} The results are in the job summary.`,
        zh: `未发表评论。${why.zh}结果见作业摘要。`,
      }),
    );
  }
}

await step(async () => {
  const { outputs, render, failure } = readResult();
  setOutputs(outputs);
  appendFileSync(variable("GITHUB_STEP_SUMMARY"), render(SUMMARY_LIMIT));
  const pull = JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8")).pull_request;
  if (booleanInput("comment", true) && pull && input("github-token")) await comment(render, pull);
  if (failure) throw new Error(failure);
});
