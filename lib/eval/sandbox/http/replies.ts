import type { IncomingHttpHeaders } from "node:http";
import { unescape as unescaped } from "node:querystring";
import type { SkillFile } from "../../../core/files.ts";

/** One answer of a task's stand-in for the network. */
export interface CannedReply {
  /** In its path, `*` stands for any text. A request must have its query parameters, and may have more. */
  readonly url: URL;
  /** In upper case. Undefined answers every method. */
  readonly method: string | undefined;
  /** A request must have these, with these values. The names are in lower case. */
  readonly requestHeaders: Readonly<Record<string, string>>;
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: SkillFile;
}

export interface HttpRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
}

/** As a client names a server to a proxy: `example.com:443`. */
export const authorityOf = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;

function isAddressed({ url: wanted, method }: CannedReply, { url, ...request }: HttpRequest): boolean {
  const path = new RegExp(`^${unescaped(wanted.pathname).split("*").map(RegExp.escape).join(".*")}$`, "s");
  return (
    (method ?? request.method) === request.method &&
    wanted.origin === url.origin &&
    path.test(unescaped(url.pathname)) &&
    [...wanted.searchParams].every(([name, value]) => url.searchParams.has(name, value))
  );
}

/** The first reply that fits, or else why none does. That text is for the agent, so it is never translated. */
export function findReply(replies: readonly CannedReply[], request: HttpRequest): CannedReply | string {
  const wrongHeader = ({ requestHeaders }: CannedReply): string | undefined =>
    Object.keys(requestHeaders).find((name) => request.headers[name] !== requestHeaders[name]);
  const addressed = replies.filter((reply) => isAddressed(reply, request));
  const cause = addressed[0] ? `: its ${wrongHeader(addressed[0])} header is missing or wrong` : "";
  return (
    addressed.find((reply) => !wrongHeader(reply)) ??
    `The task has no reply for ${request.method} ${request.url}${cause}.`
  );
}
