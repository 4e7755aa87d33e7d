// Reads and writes skillz.accepted.json.
import { join, resolve } from "node:path";
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree } from "jsonc-parser";
import * as v from "valibot";
import { locator, SEVERITIES } from "../../core/diagnostic.ts";
import { readTextFile, resolveRealPath } from "../../core/disk.ts";
import { UsageError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { compareText, relativePosix } from "../../core/paths.ts";
import { writeAtomic } from "../../place/file.ts";
import { findTooDeep } from "../../source/config-problems.ts";
import { ACCEPTED_FILE } from "./find-accepted.ts";
import type { FindingIdentity } from "./identity.ts";

const VERSION = 1;

/** By the absolute path of the skill, or of the file that belongs to none. */
export type AcceptedFindings = Map<string, readonly FindingIdentity[]>;

const identitySchema = v.object({
  file: v.string(),
  rule: v.string(),
  severity: v.picklist(SEVERITIES),
  mark: v.string(),
  context: v.string(),
});
const fileSchema = v.object({
  version: v.literal(VERSION),
  accepted: v.array(v.object({ path: v.string(), findings: v.array(identitySchema) })),
});

const START_AGAIN: Message = {
  en: "Restore the file, or delete it and run the same command with --accept.",
  zh: "请恢复该文件，或删除它后加上 --accept 重新运行。",
};

/** Throws a UsageError for a file that it cannot take whole, so that --accept never writes over what it did not read. */
export function readAccepted(folder: string): AcceptedFindings {
  const path = join(folder, ACCEPTED_FILE);
  const text = readTextFile(path);
  const refuse = (offset: number, { en, zh }: Message, hint = START_AGAIN): UsageError => {
    const place = `${path}:${locator(text)(offset).line}`;
    return new UsageError("bad_config", { en: `${place}: ${en}`, zh: `${place}：${zh}` }, { hint });
  };
  const conflict = text.search(/^(?:<{7}|={7}|>{7})/m);
  if (conflict !== -1) {
    throw refuse(
      conflict,
      { en: "A merge left conflict markers here.", zh: "此处留有合并冲突的标记。" },
      {
        en: "Take either side, and run the same command with --accept. The diff then shows what you accept.",
        zh: "请任选一方的内容，再加上 --accept 重新运行；随后可从差异中看到接受了哪些问题。",
      },
    );
  }
  const errors: Pick<ParseError, "offset">[] = [];
  const tooDeep = findTooDeep(text);
  if (tooDeep !== undefined) errors.push({ offset: tooDeep });
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const tree = tooDeep === undefined ? parseTree(text, errors as ParseError[], options) : undefined;
  if (errors[0]) throw refuse(errors[0].offset, { en: "This is not valid JSON.", zh: "这不是有效的 JSON。" });
  const accepted: AcceptedFindings = new Map();
  if (!tree) return accepted;
  const version = findNodeAtLocation(tree, ["version"]);
  if (version?.type === "number" && version.value > VERSION) {
    throw refuse(
      version.offset,
      {
        en: `A newer skillz wrote this file: its version is ${version.value}, and this one reads ${VERSION}.`,
        zh: `该文件由更新版本的 skillz 写入：其版本为 ${version.value}，而当前只能读取版本 ${VERSION}。`,
      },
      { en: "Upgrade skillz.", zh: "请升级 skillz。" },
    );
  }
  const result = v.safeParse(fileSchema, getNodeValue(tree), { abortEarly: true });
  if (!result.success) {
    const keys = result.issues[0].path?.map(({ key }) => key as string | number) ?? [];
    const node = findNodeAtLocation(tree, keys) ?? findNodeAtLocation(tree, keys.slice(0, -1));
    throw refuse(node?.offset ?? 0, { en: "This is not what --accept writes.", zh: "这不是 --accept 写入的内容。" });
  }
  for (const { path: owner, findings } of result.output.accepted) {
    const absolute = resolve(folder, owner);
    accepted.set(absolute, [...(accepted.get(absolute) ?? []), ...findings]);
  }
  return accepted;
}

/** Sorted, with a line for each finding and other lines between skills, so that Git merges changes to two skills. */
export function writeAccepted(folder: string, accepted: AcceptedFindings): void {
  const lineOf = ({ file, rule, severity, mark, context }: FindingIdentity): string =>
    `        ${JSON.stringify({ file, rule, severity, mark, context })}`;
  const blocks = [...accepted]
    .filter(([, findings]) => findings.length > 0)
    .map(([path, findings]) => ({ path: relativePosix(folder, path) || ".", lines: findings.map(lineOf).sort() }))
    .sort((a, b) => compareText(a.path, b.path))
    .map(
      ({ path, lines }) =>
        `\n    {\n      "path": ${JSON.stringify(path)},\n      "findings": [\n${lines.join(",\n")}\n      ]\n    }`,
    );
  const text = `{\n  "version": ${VERSION},\n  "accepted": [${blocks.join(",")}\n  ]\n}\n`;
  writeAtomic(resolveRealPath(join(folder, ACCEPTED_FILE)), text);
}
