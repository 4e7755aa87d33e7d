import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { isFile } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { type Files, sha256 } from "../core/files.ts";
import { compareText, pathProblem } from "../core/paths.ts";
import { writeAtomic } from "./file.ts";

const RECEIPT_VERSION = 1;

const writtenFile = v.object({
  path: v.pipe(
    v.string(),
    v.check((path) => pathProblem(path) === undefined),
  ),
  sha256: v.string(),
  executable: v.boolean(),
});

const receiptSchema = v.object({
  version: v.literal(RECEIPT_VERSION),
  files: v.array(writtenFile),
  /** The digest of the zip beside the folder, where skillz wrote one. */
  archive: v.optional(v.string()),
});

export type WrittenFile = v.InferOutput<typeof writtenFile>;

/** What skillz wrote into a folder: its only licence to replace or remove anything there. */
export type Receipt = Omit<v.InferOutput<typeof receiptSchema>, "version">;

/** Beside the folder, so that the folder holds the skill and nothing else. */
export function receiptPath(folder: string): string {
  return join(dirname(folder), `.${basename(folder)}.skillz.json`);
}

export const isReceiptName = (name: string): boolean => name.startsWith(".") && name.endsWith(".skillz.json");

export function describeFiles(files: Files): WrittenFile[] {
  return [...files].map(([path, file]) => ({ path, sha256: sha256(file.read()), executable: file.executable }));
}

/** A damaged receipt proves nothing, and counts as none. One from a later release is refused. */
export function readReceipt(folder: string): Receipt | undefined {
  const path = receiptPath(folder);
  if (!isFile(path)) return undefined;
  const json = v.safeParse(v.pipe(v.string(), v.parseJson()), new TextDecoder().decode(readFileSync(path))).output;
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(RECEIPT_VERSION)) }), json)) {
    throw new SkillzError(
      "receipt_too_new",
      { en: `${path} was written by a newer skillz.`, zh: `${path} 是由更新版本的 skillz 写入的。` },
      { hint: { en: "Upgrade skillz.", zh: "请升级 skillz。" } },
    );
  }
  const receipt = v.safeParse(receiptSchema, json);
  return receipt.success ? receipt.output : undefined;
}

export function writeReceipt(folder: string, receipt: Receipt): void {
  const files = [...receipt.files].sort((a, b) => compareText(a.path, b.path));
  const document = { version: RECEIPT_VERSION, files, archive: receipt.archive };
  writeAtomic(receiptPath(folder), `${JSON.stringify(document, null, 2)}\n`);
}
