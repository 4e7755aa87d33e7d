import { PassThrough, type Readable, type Writable } from "node:stream";
import type { McpServer, RequestId, Transport } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { SkillzError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";

/** The largest file that a skill may hold fits in base64, so that it is the tool that refuses a larger one. */
const MESSAGE_BYTES = 1.5 * LIMITS.skillBytes;

export interface Channel {
  readonly input: Readable;
  readonly output: Writable;
  warn(message: Message): void;
}

/**
 * Serves until the input has ended and all that it asked is answered, or until nobody reads the output. Left to
 * itself, the SDK drops the requests that are under way when the input ends.
 */
export function serve(factory: () => McpServer, { input, output, warn }: Channel): Promise<void> {
  const held = input.pipe(new PassThrough(), { end: false });
  const wire = new StdioServerTransport(held, output, { maxBufferSize: MESSAGE_BYTES });
  const unanswered = new Set<RequestId | undefined>();
  let [inputEnded, readerLeft] = [false, false];
  const closeIfDone = (): void => {
    if (inputEnded && unanswered.size === 0) void handle.close();
  };

  const transport: Transport = {
    start: () => wire.start(),
    close: () => wire.close(),
    async send(message) {
      await wire.send(message);
      if (!("method" in message) && unanswered.delete(message.id)) closeIfDone();
    },
  };
  wire.onerror = (error) => transport.onerror?.(error);
  wire.onmessage = (message) => {
    if ("method" in message) {
      // A subscription is answered only as the server closes, and a cancelled request never.
      if ("id" in message && message.method !== "subscriptions/listen") unanswered.add(message.id);
      if (message.method === "notifications/cancelled") unanswered.delete(message.params?.requestId as RequestId);
    }
    transport.onmessage?.(message);
  };
  input.on("end", () => {
    // The last line may lack its line end.
    held.write("\n");
    setImmediate(() => {
      inputEnded = true;
      closeIfDone();
    });
  });
  output.on("error", () => {
    readerLeft = true;
  });

  const handle = serveStdio(factory, { transport, onerror: (error) => readerLeft || warn(transportWarning(error)) });
  return new Promise((resolve, reject) => {
    wire.onclose = () => {
      transport.onclose?.();
      input.destroy();
      if (inputEnded || readerLeft) resolve();
      else reject(tooLarge());
    };
  });
}

function transportWarning({ name, message }: Error): Message {
  if (name !== "ZodError") return { en: `MCP: ${message}`, zh: `MCP：${message}` };
  return { en: "Ignored a line that is not a JSON-RPC message.", zh: "已忽略一行不是 JSON-RPC 消息的输入。" };
}

function tooLarge(): SkillzError {
  const limit = `${MESSAGE_BYTES / 2 ** 20} MiB`;
  return new SkillzError("limit_exceeded", {
    en: `A message is over the limit of ${limit}, so the server stopped.`,
    zh: `某条消息超过了 ${limit} 的上限，服务已停止。`,
  });
}
