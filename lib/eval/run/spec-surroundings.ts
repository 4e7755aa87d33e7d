// The keys of a task that prepare its surroundings: `setup`, `env` and `http`.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { fileOf, type SkillFile } from "../../core/files.ts";
import type { CannedReply } from "../sandbox/http/replies.ts";
import type { DataNode } from "../spec/data-node.ts";
import { cannedReplySchema, keysOf } from "../spec/schema.ts";
import { readInput, type SkillLocation } from "./inputs.ts";

/** One command, or a list of them. */
export function readSetup(node: DataNode): string[] {
  const items = typeof node.value === "string" ? [node] : node.items();
  return items.flatMap((item) => item.text() ?? []);
}

/** Unlike most texts of a test file, these may be empty. */
const readValue = (node: DataNode): string => (node.value === "" ? "" : (node.text() ?? ""));

export function readEnv(node: DataNode): Record<string, string> {
  const variables = node.entries().map(([name, value]) => {
    const text = readValue(value);
    if (!/^[A-Za-z_]\w*$/.test(name) || text.includes("\0")) {
      value.refuse({
        en: "A variable's name has only letters, digits and _, and its value no NUL character.",
        zh: "变量名只能包含字母、数字和 _，变量值不能包含 NUL 字符。",
      });
    } else if (/^(?:PATH|HOME|TMPDIR)$/i.test(name)) {
      value.refuse({
        en: `A task cannot set ${name}: each run has its own.`,
        zh: `任务不能设置 ${name}：每次运行都有各自的值。`,
      });
    }
    return [name, text];
  });
  return Object.fromEntries(variables);
}

const BODY_KEYS = ["json", "text", "file"];

export function readHttp(list: DataNode, location: SkillLocation): CannedReply[] {
  return list.items().flatMap((node) => {
    const keys = node.keysAmong(keysOf(cannedReplySchema));
    const url = keys && readUrl(node.at("url"));
    if (!url) return [];
    const [kind, second] = keys.filter((key) => BODY_KEYS.includes(key));
    if (second) {
      node.at(second).refuse({
        en: "A reply has only one of json, text and file.",
        zh: "一个回复只能有 json、text 和 file 中的一个。",
      });
    }
    const { body, type } = readBody(kind, node, location);
    return {
      url,
      method: node.at("method").given ? node.at("method").text()?.trim().toUpperCase() : undefined,
      requestHeaders: readHeaders(node.at("request_headers")),
      status: (node.at("status").given && node.at("status").count(599, 200)) || 200,
      headers: { "content-type": type, ...readHeaders(node.at("headers")) },
      body,
    };
  });
}

function readUrl(node: DataNode): URL | undefined {
  const typed = node.text();
  if (typed === undefined) return undefined;
  const url = URL.parse(typed);
  if (url && /^https?:$/.test(url.protocol) && !url.host.includes("*")) return url;
  return node.refuse(
    { en: "This is no http or https address with a plain host.", zh: "这不是带有明确主机名的 http 或 https 地址。" },
    {
      en: "Write one such as https://api.example.com/orders/*.",
      zh: "请写成形如 https://api.example.com/orders/* 的地址。",
    },
  );
}

function readBody(
  kind: string | undefined,
  reply: DataNode,
  location: SkillLocation,
): { body: SkillFile; type: string } {
  if (kind === "json") return { body: fileOf(JSON.stringify(reply.at(kind).value)), type: "application/json" };
  if (kind !== "file")
    return { body: fileOf(kind ? readValue(reply.at(kind)) : ""), type: "text/plain; charset=utf-8" };
  const node = reply.at(kind);
  const [[path, body = fileOf("")] = []] = readInput(node, location, () => "body");
  if (path?.includes("/")) node.refuse({ en: '"file" names a folder.', zh: "“file”指向的是文件夹。" });
  return { body, type: Bun.file(String(node.value)).type };
}

function readHeaders(node: DataNode): Record<string, string> {
  const headers = node.entries().map(([name, value]) => {
    const text = Number.isInteger(value.value) ? String(value.value) : readValue(value).trim();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, text);
    } catch {
      value.refuse({ en: "HTTP does not allow this header's name or value.", zh: "HTTP 不允许这样的标头名称或值。" });
    }
    return [name.toLowerCase(), text];
  });
  return Object.fromEntries(headers);
}
