// Who may reach the HTTP server.
import { timingSafeEqual } from "node:crypto";
import { isIPv4, isIPv6 } from "node:net";
import { hostname as machineName, networkInterfaces } from "node:os";
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from "@modelcontextprotocol/server";
import { UsageError } from "../core/errors.ts";
import { sha256 } from "../core/files.ts";
import type { Message } from "../core/locale.ts";

export interface Address {
  /** As a URL writes it: in lower case, and IPv6 in brackets. */
  readonly hostname: string;
  /** 0 takes any free one. */
  readonly port: number;
}

export interface AccessOptions {
  readonly address: Address;
  /** Names of this server beside its own, as behind a proxy. */
  readonly allowedHosts: readonly string[];
  readonly token: string | undefined;
  readonly readToken: string | undefined;
}

export interface Refusal {
  readonly status: number;
  readonly message: Message;
}

/** Reads `[HOST:]PORT`. */
export function parseAddress(text: string): Address {
  const [, host = "127.0.0.1", port] = /^(?:(.+):)?(\d{1,5})$/.exec(text.trim()) ?? [];
  const hostname = hostnameIn(host);
  if (hostname && port && Number(port) <= 65_535) return { hostname, port: Number(port) };
  throw new UsageError(
    "bad_usage",
    { en: `--http takes a port or HOST:PORT, not "${text}".`, zh: `--http 需要端口或 HOST:PORT，而不是“${text}”。` },
    { hint: { en: "For example: 7300, 0.0.0.0:7300 or [::1]:7300.", zh: "例如 7300、0.0.0.0:7300 或 [::1]:7300。" } },
  );
}

function hostnameIn(host: string): string | undefined {
  return /^(?:[^\s/:@?#\\]+|\[.+\])$/.test(host) ? URL.parse(`http://${host}`)?.hostname : undefined;
}

const isLoopback = (hostname: string): boolean =>
  localhostAllowedHostnames().includes(hostname) || (isIPv4(hostname) && hostname.startsWith("127."));

/** Checks the options, and gives the function that says what a request may do. */
export function accessCheck(options: AccessOptions): (headers: Headers) => "write" | "read" | Refusal {
  const { address, token, readToken } = options;
  const isOpen = !token && !readToken;
  if (isOpen && !(isLoopback(address.hostname) && options.allowedHosts.length === 0)) throw tokenNeeded();
  if (token && token === readToken) throw new UsageError("bad_config", SAME_TOKENS);
  if (/[^!-~]/.test(`${token ?? ""}${readToken ?? ""}`)) throw new UsageError("bad_config", UNSENDABLE_TOKEN);
  const hosts = hostnamesOf(options);
  return (headers) => {
    // A web page can reach loopback too, from its own origin or by pointing its own name at it.
    if (!validateHostHeader(headers.get("host"), hosts).ok) return foreign("Host");
    if (!validateOriginHeader(headers.get("origin"), hosts).ok) return foreign("Origin");
    const sent = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
    if (isOpen || isSame(sent, token)) return "write";
    return isSame(sent, readToken) ? "read" : NO_TOKEN;
  };
}

function hostnamesOf({ address, allowedHosts }: AccessOptions): string[] {
  const named = allowedHosts.map((host) => {
    const hostname = hostnameIn(host);
    if (hostname) return hostname;
    throw new UsageError("bad_usage", {
      en: `--allow-host takes a name with no scheme or port, such as skills.example.com, not "${host}".`,
      zh: `--allow-host 需要不带协议和端口的主机名（例如 skills.example.com），而不是“${host}”。`,
    });
  });
  const hostnames = [...localhostAllowedHostnames(), address.hostname, ...named];
  if (isLoopback(address.hostname)) return hostnames;
  const addresses = Object.values(networkInterfaces()).flatMap((each = []) => each.map(({ address }) => address));
  return [...hostnames, machineName().toLowerCase(), ...addresses.map((ip) => (isIPv6(ip) ? `[${ip}]` : ip))];
}

/** Digests have one length, so the time of the comparison tells nothing of the token. */
function isSame(sent: string | undefined, token: string | undefined): boolean {
  return !!sent && !!token && timingSafeEqual(Buffer.from(sha256(sent)), Buffer.from(sha256(token)));
}

const foreign = (header: string): Refusal => ({
  status: 403,
  message: {
    en: `The ${header} header does not name this server. To accept that name, start it with --allow-host.`,
    zh: `${header} 请求头不是本服务的名称。若要接受该名称，请用 --allow-host 启动服务。`,
  },
});

const NO_TOKEN: Refusal = {
  status: 401,
  message: {
    en: 'The token is missing or wrong. Send it in the header "Authorization: Bearer <token>".',
    zh: "令牌缺失或有误。请通过请求头“Authorization: Bearer <token>”发送。",
  },
};

function tokenNeeded(): UsageError {
  return new UsageError(
    "bad_config",
    { en: "A server that other machines can reach needs a token.", zh: "其他机器可以访问的服务必须设置令牌。" },
    {
      hint: {
        en: "Set SKILLZ_MCP_TOKEN to a long secret, such as the output of: openssl rand -hex 32",
        zh: "请把 SKILLZ_MCP_TOKEN 设为足够长的密钥，例如 openssl rand -hex 32 的输出",
      },
    },
  );
}

const SAME_TOKENS: Message = {
  en: "SKILLZ_MCP_READ_TOKEN must differ from SKILLZ_MCP_TOKEN, or every reader could write.",
  zh: "SKILLZ_MCP_READ_TOKEN 不能与 SKILLZ_MCP_TOKEN 相同，否则所有读取者都能写入。",
};
const UNSENDABLE_TOKEN: Message = {
  en: "A token must be printable ASCII with no spaces, or no client could send it.",
  zh: "令牌只能由不含空格的可打印 ASCII 字符组成，否则客户端无法发送。",
};
