// What a word of the command line says of a remote source. Nothing here touches the network.
import { UsageError } from "../core/errors.ts";
import { withoutCredentials } from "../core/git.ts";
import type { Message } from "../core/locale.ts";
import { pathProblem } from "../core/paths.ts";

export interface RemoteAddress {
  /** A plain web address is `either`: a site if it has an index, and else a repository. */
  readonly kind: "git" | "site" | "either";
  /** As typed, so it may hold a password. Only `publicUrl` of it is shown or stored. */
  readonly url: string;
  readonly ref?: string | undefined;
  /** The folder in the repository. */
  readonly path?: string | undefined;
  /** What follows /tree/ in a browser's address. Only the repository's refs tell where the ref ends and the path begins. */
  readonly refAndPath?: string | undefined;
}

const SHORTHAND = /^([a-z\d][\w-]*)\/([\w.-]+?)(?:\.git)?(?:\/(.*))?$/i;
const AT_SUFFIX = /^([a-z\d][\w-]*\/[\w.-]+)@([\w.-]+)$/i;
const SCP_LIKE = /^\w[\w.-]*@[a-z\d][\w.-]*:(?![:-])[^\p{Cc}]+$/iu;
const SCHEME = /^([a-z][a-z\d+.-]*):(?:\/\/|:)/i;
const TREE_URLS = [/^(\/.+?)\/-\/(?:tree|blob)\/(.+)$/, /^(\/[^/]+\/[^/]+)\/(?:tree|blob)\/(.+)$/];
const GIT_HOSTS = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

/** Undefined for a word that can only be a path or a name. Throws for a URL or ref that cannot be used. */
export function parseRemote(word: string): RemoteAddress | undefined {
  const [location = "", ...fragments] = word.split("#");
  const address = parseLocation(withScheme(location));
  if (!address || fragments.length === 0) return address;
  // In a browser's address, the fragment is a line or a heading.
  if (address.refAndPath !== undefined) return address;
  const ref = fragments.join("#");
  if (address.kind === "site") throw badSource(word, { en: "an index has no refs", zh: "索引没有 ref" });
  if (!isRefName(ref)) {
    throw badSource(word, { en: "no branch, tag or commit can have that name", zh: "该名称不可能是分支、标签或提交" });
  }
  return { ...address, kind: "git", ref };
}

/** Spellings that other installers' instructions use. */
function withScheme(location: string): string {
  if (GIT_HOSTS.some((host) => location.toLowerCase().startsWith(`${host}/`))) return `https://${location}`;
  return location.replace(/^github:(?=\w)/i, "").replace(/^gitlab:(?=\w)/i, "https://gitlab.com/");
}

function parseLocation(location: string): RemoteAddress | undefined {
  const scheme = SCHEME.exec(location)?.[1]?.toLowerCase();
  if (scheme !== undefined) return parseUrl(location, scheme);
  if (SCP_LIKE.test(location)) return { kind: "git", url: location };
  const [, before, after] = AT_SUFFIX.exec(location) ?? [];
  if (before !== undefined) {
    throw badSource(location, {
      en: `installers disagree on what @ means. Write ${before} --skill ${after} for a skill, or ${before}#${after} for a version`,
      zh: `各安装工具对 @ 的理解不同。指定技能请写 ${before} --skill ${after}，指定版本请写 ${before}#${after}`,
    });
  }
  const [, owner, repository = "", path] = SHORTHAND.exec(location) ?? [];
  if (owner === undefined || /^\.+$/.test(repository)) return undefined;
  return { kind: "git", url: `https://github.com/${owner}/${repository}.git`, path: folderOf(path ?? "", location) };
}

function parseUrl(location: string, scheme: string): RemoteAddress {
  if (!["https", "http", "ssh", "git", "file"].includes(scheme) || !location.startsWith("://", scheme.length)) {
    throw badSource(location, {
      en: "only https, http, ssh, git and file URLs are fetched",
      zh: "只支持 https、http、ssh、git 和 file 形式的 URL",
    });
  }
  const url = URL.parse(location);
  if (!url || /\p{Cc}/u.test(location) || [url.hostname, url.username].some((part) => /^(?:-|%2d)/i.test(part)))
    throw badSource(location, { en: "it is not a valid URL", zh: "它不是有效的 URL" });
  if (!scheme.startsWith("http")) return { kind: "git", url: url.href };
  const [, repository, rest] = TREE_URLS.map((pattern) => pattern.exec(url.pathname)).find(Boolean) ?? [];
  if (repository !== undefined && rest !== undefined) {
    url.pathname = repository.replace(/(?:\.git)?$/, ".git");
    url.search = "";
    return { kind: "git", url: url.href, refAndPath: folderOf(decodePath(rest, location), location) ?? "" };
  }
  if (/\/\.well-known(?:\/|$)|\/index\.json$/.test(url.pathname)) return { kind: "site", url: url.href };
  if (GIT_HOSTS.includes(url.hostname)) url.search = "";
  const isGit = /\.git\/?$/.test(url.pathname) || GIT_HOSTS.includes(url.hostname);
  return { kind: isGit ? "git" : "either", url: url.href };
}

function decodePath(path: string, word: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw badSource(word, { en: "it is not a valid URL", zh: "它不是有效的 URL" });
  }
}

/** A path to a SKILL.md means its folder. Undefined for the root. */
function folderOf(path: string, word: string): string | undefined {
  const folder = path.replace(/(?:^|\/)skill\.md$|\/+$/i, "");
  const problem = folder === "" ? undefined : pathProblem(folder);
  if (problem) throw badSource(word, problem);
  return folder || undefined;
}

export const isCommitId = (text: string): boolean => /^[\da-f]{40}$/.test(text);

/** Git's rule for names, and no first character that git would read as an option or as part of a refspec. */
export function isRefName(ref: string): boolean {
  return !/^$|^[-+/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|[/.]$/u.test(ref);
}

/** With no password, token or query. The user's name in an ssh address is no secret, and is needed. */
export function publicUrl(url: string): string {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  if (parsed.protocol !== "ssh:") parsed.username = "";
  parsed.password = "";
  parsed.search = "";
  return parsed.href;
}

/** The same for all spellings of one source: over ssh or https, with or without `.git`. */
export function sourceIdentity(url: string): string {
  const parsed = URL.parse(url);
  const place = parsed ? parsed.host + parsed.pathname : url.replace(/^[^@]*@([^:]*):\/?/, "$1/");
  const identity = place.replace(/(?:\/?\.git)?\/*$/, "");
  return GIT_HOSTS.some((host) => identity.startsWith(`${host}/`)) ? identity.toLowerCase() : identity;
}

function badSource(word: string, { en, zh }: Message): UsageError {
  // Whatever is wrong with the word may also hide where its password ends.
  const shown = withoutCredentials(word.replace(/(?<=:\/\/).*@/s, ""));
  return new UsageError(
    "bad_source",
    { en: `"${shown}" cannot be a source: ${en}.`, zh: `“${shown}”不能作为来源：${zh}。` },
    {
      hint: {
        en: "Give owner/repo, a Git URL or a site. A #ref may follow the first two.",
        zh: "请给出 owner/repo、Git URL 或站点地址；前两者之后可以加 #ref。",
      },
    },
  );
}
