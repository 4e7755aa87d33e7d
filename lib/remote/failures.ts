// Why a source could not be had. No message holds a credential.
import { SkillzError } from "../core/errors.ts";
import { gitComplaint, gitFailure, withoutCredentials } from "../core/git.ts";
import type { ProcessResult } from "../core/process.ts";
import { isCommitId, publicUrl } from "./address.ts";

const REFUSED_LOGIN =
  /authentication failed|could not read (?:username|password)|permission denied \(|access denied|host key verification|error: 40[13]/i;
const NOT_FOUND = /not found|not appear to be a git repository|is this a git repository|does not exist|error: 404/i;
const LOST_CONNECTION =
  /unable to (?:access|connect|look up)|could not resolve|connect|timed out|early eof|hung up|rpc failed|unexpected disconnect|could not read from remote/i;

export function fetchFailure(url: string, result: ProcessResult): SkillzError {
  if (REFUSED_LOGIN.test(result.stderr)) return loginRefused(url, gitComplaint(result));
  if (NOT_FOUND.test(result.stderr)) {
    const shown = publicUrl(url);
    return new SkillzError(
      "not_found",
      { en: `There is no repository or index of skills at ${shown}.`, zh: `${shown} 处没有仓库或技能索引。` },
      {
        hint: {
          en: "Check the address. A server also says this of a private repository that your login may not read.",
          zh: "请检查地址。如果当前账号无权读取某个私有仓库，服务器也会这样回答。",
        },
      },
    );
  }
  return LOST_CONNECTION.test(result.stderr) ? connectionLost(url, gitComplaint(result)) : gitFailure(result);
}

export function loginRefused(url: string, said: string): SkillzError {
  const shown = publicUrl(url);
  return new SkillzError(
    "login_refused",
    { en: `${shown} refused the login: ${said}`, zh: `${shown} 拒绝了登录：${said}` },
    {
      hint: {
        en: "Check the address and your access. For a repository, skillz logs in as `git clone` does: by ssh key or credential helper.",
        zh: "请检查地址和访问权限。对于仓库，skillz 与 `git clone` 一样，使用 ssh 密钥或凭据助手登录。",
      },
    },
  );
}

export function connectionLost(url: string, said: string): SkillzError {
  const [shown, cause] = [publicUrl(url), withoutCredentials(said)];
  return new SkillzError(
    "connection",
    { en: `The connection to ${shown} failed: ${cause}`, zh: `与 ${shown} 的连接失败：${cause}` },
    { hint: { en: "Check the address and the network, and try again.", zh: "请检查地址和网络后重试。" } },
  );
}

export function noSuchRef(url: string, ref: string | undefined): SkillzError {
  const shown = publicUrl(url);
  if (ref === undefined) {
    return new SkillzError(
      "bad_ref",
      { en: `${shown} is empty, or has no default branch.`, zh: `${shown} 是空仓库，或没有默认分支。` },
      { hint: { en: "Name a branch after a #.", zh: "请在 # 之后指定分支。" } },
    );
  }
  const rewritten = {
    en: "A locked commit vanishes when its history is rewritten: skillz update moves on from it.",
    zh: "历史被改写后，锁定的提交会消失，此时可运行 skillz update 改用新提交。",
  };
  const misspelt = { en: "Check the spelling after the #.", zh: "请检查 # 之后的拼写。" };
  return new SkillzError(
    "bad_ref",
    { en: `${shown} has no branch, tag or commit "${ref}".`, zh: `${shown} 中没有名为“${ref}”的分支、标签或提交。` },
    { hint: isCommitId(ref) ? rewritten : misspelt },
  );
}
