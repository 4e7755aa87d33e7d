import { SkillzError } from "../core/errors.ts";
import { type Files, fileOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { isEntryName } from "../skill/manifest.ts";
import { neverContent } from "../skill/shipping.ts";
import { decodeContent } from "./encoding.ts";
import { manifestOf } from "./entry.ts";
import { assertKeptPaths, assertSkillPath } from "./paths.ts";
import {
  type Edit,
  fileOrThrow,
  noSuchSkill,
  openOrThrow,
  type Shelf,
  type SkillContent,
  withFile,
  withoutFile,
} from "./shelf.ts";

export interface WriteRequest {
  readonly id: string;
  /** The revision that the caller last read; 0 where it expects no such skill. */
  readonly base_revision?: number | undefined;
  readonly message?: string | undefined;
}

export interface Written {
  id: string;
  revision: number;
  /** False where the shelf held this already. */
  changed: boolean;
}

export interface SaveRequest extends WriteRequest {
  readonly path: string;
  readonly content: string;
  readonly encoding?: string | undefined;
  readonly executable?: boolean | undefined;
  readonly name?: string | undefined;
  readonly description?: string | undefined;
}

/** `shelf.update`, refused where the skill has changed since the caller read it. */
export function updateIfCurrent(shelf: Shelf, request: WriteRequest, edit: Edit): Written {
  const { id, base_revision: base, message } = request;
  const result = shelf.update(
    id,
    (old) => {
      const current = old?.revision ?? shelf.history?.latest(id) ?? 0;
      if (base === undefined || base === current || (base === 0 && !old)) return edit(old);
      const state = old
        ? { en: `is at revision ${current}`, zh: `当前是修订版 ${current}` }
        : { en: "does not exist now", zh: "当前不存在" };
      throw new SkillzError(
        "stale_revision",
        {
          en: `The base revision ${base} is stale: "${id}" ${state.en}. Nothing was written.`,
          zh: `基准修订版 ${base} 已过期：“${id}”${state.zh}。未写入任何内容。`,
        },
        {
          hint: {
            en: "Get the skill again, apply your change to what it holds now, and send the new revision.",
            zh: "请重新读取该技能，在最新内容上修改，并带上新的修订版号。",
          },
        },
      );
    },
    message,
  );
  return { id, ...result };
}

/** Writes one file, and gives the skill as it then is. */
export function writeShelfFile(shelf: Shelf, request: SaveRequest): Written & { saved: SkillContent | undefined } {
  const { id, path } = request;
  assertSkillPath(path);
  const bytes = decodeContent(request.content, request.encoding);
  if (isEntryName(path) && bytes.length > LIMITS.entryBytes) throw entryTooLarge(path);
  let saved: SkillContent | undefined;
  const outcome = updateIfCurrent(shelf, request, (old) => {
    if (old) assertKeptPaths(id, old.files);
    if (!old?.files.has(path)) assertNotPrivate(id, path);
    if (old && !old.files.has(path)) assertNoTwin(old.files, path);
    const files = withFile(old?.files, path, fileOf(bytes, request.executable ?? old?.files.get(path)?.executable));
    const stated = isEntryName(path) ? newlyStated(old?.files, files) : {};
    const name = request.name?.trim() || (stated.name ?? old?.name);
    const description = request.description?.trim() || (stated.description ?? old?.description);
    if (name === undefined || description === undefined) throw detailsNeeded(id);
    saved = { name, description, files };
    return saved;
  });
  return { ...outcome, saved };
}

/** What the frontmatter says now and did not say before. A value that it merely repeats overrides nothing. */
function newlyStated(before: Files | undefined, after: Files): { name?: string; description?: string } {
  const [old, next] = [before && manifestOf(before), manifestOf(after)];
  return {
    ...(next?.name !== undefined && next.name !== old?.name && { name: next.name }),
    ...(next?.description !== undefined && next.description !== old?.description && { description: next.description }),
  };
}

/** Removes one file, or with no path the whole skill. */
export function deleteFromShelf(shelf: Shelf, request: WriteRequest & { readonly path?: string | undefined }): Written {
  const { id, path } = request;
  // Asked first, so that a slip does not create a store.
  openOrThrow(shelf, id);
  return updateIfCurrent(shelf, request, (old) => {
    if (!old) throw noSuchSkill(shelf, id);
    if (path === undefined) return undefined;
    fileOrThrow(old, path);
    return { ...old, files: withoutFile(old.files, path) };
  });
}

const TEMPLATE = /\.(?:example|sample|template)$/i;

/** Refused before it is kept, since every reader would be served it and nothing removes history. */
function assertNotPrivate(id: string, path: string): void {
  const part = path.split("/").find((name) => neverContent(name) === "private" && !TEMPLATE.test(name));
  if (part === undefined) return;
  throw new SkillzError(
    "invalid_path",
    {
      en: `"${id}" was not changed: "${part}" may hold secrets, which every reader of the skill would get.`,
      zh: `“${id}”未作改动：“${part}”可能含有机密，而该技能的所有读取者都能看到它。`,
    },
    {
      hint: {
        en: "Name the variables in SKILL.md, or save a template without their values, such as .env.example.",
        zh: "请在 SKILL.md 中列出所需变量，或保存一份不含取值的模板，例如 .env.example。",
      },
    },
  );
}

/** Two paths that differ only in letter case are one file on macOS and Windows. */
function assertNoTwin(files: Files, path: string): void {
  const fold = (text: string): string => text.normalize().toLowerCase();
  const twin = [...files.keys()].find((known) => fold(known) === fold(path));
  if (twin === undefined) return;
  throw new SkillzError(
    "invalid_path",
    {
      en: `"${path}" and the existing "${twin}" are one name on many disks.`,
      zh: `“${path}”与已有的“${twin}”在许多磁盘上是同一个名字。`,
    },
    { hint: { en: `Save to "${twin}", or delete that file first.`, zh: `请保存到“${twin}”，或先删除该文件。` } },
  );
}

function entryTooLarge(path: string): SkillzError {
  const limit = `${LIMITS.entryBytes / 2 ** 20} MiB`;
  return new SkillzError(
    "limit_exceeded",
    { en: `${path} is over the limit of ${limit}.`, zh: `${path} 超过了 ${limit} 的上限。` },
    { hint: { en: "Move long material into references/.", zh: "请把长篇内容移到 references/ 中。" } },
  );
}

function detailsNeeded(id: string): SkillzError {
  return new SkillzError(
    "invalid_input",
    {
      en: `"${id}" is a new skill, so it needs a name and a description.`,
      zh: `“${id}”是新技能，需要提供 name 和 description。`,
    },
    {
      hint: {
        en: "Pass both, or save a SKILL.md whose frontmatter gives them.",
        zh: "请传入这两个参数，或保存一个在 frontmatter 中写明它们的 SKILL.md。",
      },
    },
  );
}
