// Keeps one comment on a pull request, through GitHub's REST API.
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {object} Thread
 * @property {string} api Such as https://api.github.com.
 * @property {string} token
 * @property {string} repository
 * @property {number} number The pull request's.
 *
 * @typedef {{ id: number, body?: string, html_url: string, user: { login: string, type: string } | null }} Comment
 */

const ATTEMPTS = 3;
const REQUEST_SECONDS = 30;
const LONGEST_WAIT_SECONDS = 60;

export class Refusal extends Error {
  /**
   * @param {Response} response
   * @param {{ message?: string, errors?: { message?: string }[] }} body
   */
  constructor({ status, statusText, headers }, { message = statusText, errors = [] }) {
    super([`${status} ${message}`, ...errors.flatMap((error) => error.message ?? [])].join(": "));
    // A rate limit is a 403 too.
    const isLimited = status === 429 || (status === 403 && /rate limit/i.test(message));
    this.lacksPermission = status === 403 && !isLimited;
    const reset = headers.get("x-ratelimit-remaining") === "0" && headers.get("x-ratelimit-reset");
    const untilReset = reset ? Number(reset) - Date.now() / 1000 : LONGEST_WAIT_SECONDS;
    // A 404 comes where someone has just deleted the comment.
    const otherwise = isLimited ? untilReset : status >= 500 || status === 404 ? 1 : Number.POSITIVE_INFINITY;
    /** How long to wait before another attempt. */
    this.seconds = Number(headers.get("retry-after") ?? otherwise);
  }
}

/**
 * @param {Thread} thread
 * @param {string} method
 * @param {string} url
 * @param {object} [content]
 */
async function request({ token }, method, url, content) {
  const response = await fetch(url, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      "user-agent": "skillz-action",
    },
    body: content && JSON.stringify(content),
    signal: AbortSignal.timeout(REQUEST_SECONDS * 1000),
  });
  if (response.ok) return response;
  throw new Refusal(response, Object(await response.json().catch(() => ({}))));
}

/**
 * A person's token knows its user. A workflow's or an app's may not ask, and writes as a bot.
 * @param {Thread} thread
 * @returns {Promise<(comment: Comment) => boolean>}
 */
async function authorTest(thread) {
  try {
    const { login } = /** @type {{ login: string }} */ (
      await (await request(thread, "GET", `${thread.api}/user`)).json()
    );
    return ({ user }) => user?.login === login;
  } catch (error) {
    if (!(error instanceof Refusal && error.lacksPermission)) throw error;
    return ({ user }) => user?.type === "Bot";
  }
}

/**
 * @param {Thread} thread
 * @param {string} url
 * @param {(comment: Comment) => boolean} isWanted
 * @returns {Promise<Comment | undefined>}
 */
async function find(thread, url, isWanted) {
  const response = await request(thread, "GET", url);
  const found = /** @type {Comment[]} */ (await response.json()).find(isWanted);
  const next = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get("link") ?? "")?.[1];
  // The token goes to no other server.
  return found ?? (next?.startsWith(`${thread.api}/`) ? find(thread, next, isWanted) : undefined);
}

/**
 * Writes `body` over the token's own comment that has the same first line, or as a new one. Gives its address.
 * @param {Thread} thread
 * @param {string} body
 */
export async function keepComment(thread, body) {
  const issues = `${thread.api}/repos/${thread.repository}/issues`;
  const marker = body.slice(0, body.indexOf("\n"));
  // Each attempt looks again: a request that timed out may have made the comment all the same.
  for (let attempt = 1; ; attempt++) {
    try {
      const isOwn = await authorTest(thread);
      const isWanted = (/** @type {Comment} */ comment) => !!comment.body?.startsWith(marker) && isOwn(comment);
      const old = await find(thread, `${issues}/${thread.number}/comments?per_page=100`, isWanted);
      const response = old
        ? await request(thread, "PATCH", `${issues}/comments/${old.id}`, { body })
        : await request(thread, "POST", `${issues}/${thread.number}/comments`, { body });
      return /** @type {Comment} */ (await response.json()).html_url;
    } catch (error) {
      const seconds = error instanceof Refusal ? error.seconds : 1;
      if (attempt === ATTEMPTS || seconds > LONGEST_WAIT_SECONDS) throw error;
      await sleep(seconds * 1000);
    }
  }
}
