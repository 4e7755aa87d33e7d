// The one policy of what may be written into a skill, on any shelf.
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { assertPath, assertPathForm, assertPathLength, type Files, type SkillFile } from "../core/files.ts";
import { foldPath, parentsOf } from "../core/paths.ts";
import { isSecretPath } from "../skill/credential-files.ts";
import { findPrivateKeyLine } from "../skill/private-keys.ts";
import {
  developmentReason,
  LEFT_OUT_REASONS,
  type LeftOutReason,
  neverContent,
  withheldReason,
} from "../skill/shipping.ts";

export interface WriteContext {
  /** The skill's files before the write. A path that is among them is judged by its content alone. */
  readonly existing?: Files | undefined;
  /** Given by a shelf of folders, which lists only what ships: a file that it would not list again is refused. */
  readonly folder?: { readonly hasBundle: boolean } | undefined;
}

/** Throws unless `file` may be written to `path`. A secret is refused, since every reader would be served it. */
export function assertMayWrite(path: string, file: SkillFile, { existing, folder }: WriteContext = {}): void {
  const old = existing?.get(path);
  if (!old) {
    assertSkillPath(path);
    if (isSecretPath(path, () => file)) throw mayHoldSecrets(path);
    const twin = [...(existing?.keys() ?? [])].find((known) => foldPath(known) === foldPath(path));
    if (twin !== undefined) throw collides(path, twin);
    const reason = folder && unlistedReason(path, file, folder.hasBundle);
    if (reason) throw wouldBeLeftOut(path, reason);
  }
  const keyLine = old?.includedByName ? undefined : findPrivateKeyLine(file);
  if (keyLine !== undefined) throw holdsPrivateKey(path, keyLine);
}

/** Why a folder that held this file would not ship it. */
export function unlistedReason(path: string, file: SkillFile, hasBundle: boolean): LeftOutReason | undefined {
  for (const part of [...parentsOf(path).reverse(), path]) {
    const isFolder = part !== path;
    const reason =
      withheldReason(part, { isFolder, openFile: () => file }) ?? developmentReason(part, isFolder, hasBundle);
    if (reason) return reason;
  }
  return undefined;
}

function assertSkillPath(path: string): void {
  assertPath(path);
  assertNotTooling(path);
}

/** Once exported, a .git folder would be obeyed by git. */
function assertNotTooling(path: string): void {
  const part = path.split("/").find((name) => neverContent(name) === "tooling");
  if (part === undefined) return;
  throw new SkillzError(
    "invalid_path",
    {
      en: `"${part}" belongs to other tools, and is never part of a skill.`,
      zh: `“${part}”属于其他工具，不能作为技能的一部分。`,
    },
    { hint: { en: "Use a path such as references/api.md.", zh: "请使用形如 references/api.md 的路径。" } },
  );
}

function mayHoldSecrets(path: string): SkillzError {
  return new SkillzError(
    "invalid_path",
    {
      en: `"${path}" was not written: it may hold secrets, which every reader of the skill would get.`,
      zh: `未写入“${path}”：它可能含有机密，而该技能的所有读取者都能看到它。`,
    },
    {
      hint: {
        en: "Name the variables in SKILL.md, or save a template without their values, such as .env.example.",
        zh: "请在 SKILL.md 中列出所需变量，或保存一份不含取值的模板，例如 .env.example。",
      },
    },
  );
}

function holdsPrivateKey(path: string, line: number): SkillzError {
  return new SkillzError(
    "invalid_input",
    {
      en: `"${path}" was not written: line ${line} holds a private key, which every reader of the skill would get.`,
      zh: `未写入“${path}”：第 ${line} 行含有私钥，而该技能的所有读取者都能看到它。`,
    },
    {
      hint: {
        en: "Say where the user keeps the key, or show a placeholder.",
        zh: "请改为说明私钥的存放位置，或使用占位符。",
      },
    },
  );
}

function collides(path: string, twin: string): SkillzError {
  return new SkillzError(
    "invalid_path",
    {
      en: `"${path}" and the existing "${twin}" are one name on many disks.`,
      zh: `“${path}”与已有的“${twin}”在许多磁盘上是同一个名字。`,
    },
    { hint: { en: `Save to "${twin}", or delete that file first.`, zh: `请保存到“${twin}”，或先删除该文件。` } },
  );
}

function wouldBeLeftOut(path: string, reason: LeftOutReason): SkillzError {
  const { en, zh } = LEFT_OUT_REASONS[reason];
  return new SkillzError("invalid_path", {
    en: `"${path}" was not changed: a skill leaves such files out (${en}).`,
    zh: `未修改“${path}”：技能不包含此类文件（${zh}）。`,
  });
}

/** A stored path from before the limit stays usable while a disk can hold it: Linux takes 4,096 bytes in all. */
const MAX_STORED_PATH_BYTES = 3800;

/** Throws for a stored path that cannot be written to a disk. Those of an imported registry were never checked. */
export function assertKeptPaths(id: string, files: Files): void {
  for (const path of files.keys()) {
    try {
      assertPathLength(path, MAX_STORED_PATH_BYTES);
      assertPathForm(path);
      assertNotTooling(path);
    } catch (error) {
      const [shown, { en, zh }] = [JSON.stringify(path), toSkillzError(error).wording];
      const hint = {
        en: `Read ${shown}, delete it from the skill, and save it under another path. Its history stays.`,
        zh: `请先读取 ${shown}，把它从技能中删除，再换一个路径保存。其历史记录会保留。`,
      };
      const wording = {
        en: `"${id}" holds a file that skillz cannot write. ${en}`,
        zh: `“${id}”含有 skillz 无法写入的文件。${zh}`,
      };
      throw new SkillzError("invalid_path", wording, { hint });
    }
  }
}
