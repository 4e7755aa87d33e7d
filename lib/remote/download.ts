// Gets files from a site, within a limit that is checked while they arrive.
import { SkillzError } from "../core/errors.ts";
import { publicUrl } from "./address.ts";
import { connectionLost, loginRefused } from "./failures.ts";

export interface DownloadOptions {
  /** The address that the user named. Its login, if it has one, goes to its own origin only. */
  readonly site: URL;
  readonly maxBytes: number;
  readonly signal?: AbortSignal | undefined;
}

const SILENCE_MS = 60_000;

/** Undefined where the site has no such file. */
export async function downloadFile(url: URL, { site, maxBytes, signal }: DownloadOptions): Promise<Buffer | undefined> {
  const login = `${decodeURIComponent(site.username)}:${decodeURIComponent(site.password)}`;
  const sendsLogin = login !== ":" && url.origin === site.origin;
  const headers = sendsLogin ? { authorization: `Basic ${Buffer.from(login).toString("base64")}` } : undefined;
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error("timed out")), SILENCE_MS);
  try {
    const stop = signal ? AbortSignal.any([signal, silence.signal]) : silence.signal;
    const response = await fetch(publicUrl(url.href) + url.search, { ...(headers && { headers }), signal: stop });
    const { status, ok, body } = response;
    if (ok) return await readLimited(body ?? [], maxBytes, url, () => timer.refresh());
    await body?.cancel();
    if (status === 404 || status === 410) return undefined;
    throw (status === 401 || status === 403 ? loginRefused : connectionLost)(url.href, `HTTP ${status}`);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof SkillzError ? error : connectionLost(url.href, (error as Error).message);
  } finally {
    clearTimeout(timer);
  }
}

export async function readLimited(
  stream: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
  url: URL,
  onChunk?: () => void,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > maxBytes) {
      const [shown, limit] = [publicUrl(url.href), Math.ceil(maxBytes / 2 ** 20)];
      throw new SkillzError("limit_exceeded", {
        en: `${shown} is over the limit of ${limit} MiB.`,
        zh: `${shown} 超过了 ${limit} MiB 的上限。`,
      });
    }
    chunks.push(chunk);
    onChunk?.();
  }
  return Buffer.concat(chunks);
}
