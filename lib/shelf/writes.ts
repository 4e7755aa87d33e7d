import { SkillzError } from "../core/errors.ts";
import { assertPathForm, assertPathLength, type Files, fileOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { isEntryName } from "../skill/manifest.ts";
import { findPrivateKey } from "../skill/private-keys.ts";
import { decodeContent } from "./encoding.ts";
import { manifestOf } from "./entry.ts";
import { assertKeptPaths, assertMayWrite } from "./paths.ts";
import type { ShelfEdit } from "./shelf.ts";
import {
  fileOrThrow,
  newIdOf,
  noSuchSkill,
  openOrThrow,
  type Shelf,
  type ShelfContent,
  type ShelvedSkill,
  withFile,
  withoutFile,
} from "./shelf.ts";

export interface WriteRequest {
  readonly id: string;
  /** The revision that the caller last read; 0 where it expects no such skill. */
  readonly base_revision?: number | undefined;
  readonly message?: string | undefined;
  readonly author?: string | undefined;
}

export interface ShelfWrite {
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

interface WriteScope {
  /** The files that the write is about. Changes to the others then do not make it stale. */
  readonly touched?: readonly string[] | undefined;
  /** See `UpdateOptions`. */
  readonly onlyPath?: string | undefined;
}

/** `shelf.update`, refused where what it touches has changed since the caller read it. */
export function updateIfCurrent(
  shelf: Shelf,
  request: WriteRequest,
  edit: ShelfEdit,
  { touched, onlyPath }: WriteScope = {},
): ShelfWrite {
  const { id, message, author } = request;
  const guarded: ShelfEdit = (old) => {
    assertCurrent(shelf, request, old, touched);
    return edit(old);
  };
  return { id, ...shelf.update(id, guarded, message, { author, onlyPath }) };
}

export function assertCurrent(
  { history }: Shelf,
  { id, base_revision: base }: WriteRequest,
  old: ShelvedSkill | undefined,
  touched?: readonly string[],
): void {
  const current = old?.revision ?? history?.latest(id) ?? 0;
  if (base === undefined || base === current || (base === 0 && !old)) return;
  if (old && history && touched && base > 0 && base < current) {
    const lastChangeOf = (path: string): number => history.changes(id, { path, limit: 1 })[0]?.revision ?? 0;
    if (touched.every((path) => lastChangeOf(path) <= base)) return;
  }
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
}

/** A longer path is refused before it is looked up. The lower limit for a new file is checked with the rest of the policy. */
const MAX_SYSTEM_PATH_BYTES = 4096;

export interface ShelfFileWrite {
  readonly written: ShelfWrite;
  /** The skill as it was, and as it now is. */
  readonly before: ShelfContent | undefined;
  readonly saved: ShelfContent & Pick<ShelvedSkill, "isPartial">;
}

export function writeShelfFile(shelf: Shelf, request: SaveRequest): ShelfFileWrite {
  const bytes = decodeContent(request.content, request.encoding);
  assertEntryFits(request.path, bytes);
  return replaceShelfFile(shelf, request, () => bytes);
}

/** Writes one file, whose bytes are made from the skill as it is inside the update. */
export function replaceShelfFile(
  shelf: Shelf,
  request: Omit<SaveRequest, "content" | "encoding">,
  bytesFrom: (old: ShelvedSkill | undefined) => Uint8Array,
): ShelfFileWrite {
  const { id, path } = request;
  assertPathLength(path, MAX_SYSTEM_PATH_BYTES);
  assertPathForm(path);
  assertNoKeyIn(request.description);
  const isEntry = isEntryName(path);
  let sides!: Omit<ShelfFileWrite, "written">;
  const edit: ShelfEdit = (old) => {
    if (old) assertKeptPaths(id, old.files);
    const bytes = bytesFrom(old);
    assertEntryFits(path, bytes);
    const file = fileOf(bytes, request.executable ?? old?.files.get(path)?.executable);
    assertMayWrite(path, file, { existing: old?.files });
    const files = withFile(old?.files, path, file);
    const stated = isEntry ? changedDetails(old?.files, files) : {};
    const name = request.name?.trim() || (stated.name ?? old?.name);
    const description = request.description?.trim() || (stated.description ?? old?.description);
    if (name === undefined || description === undefined)
      throw newIdOf(shelf.history, id) ? noSuchSkill(shelf, id) : detailsNeeded(id);
    // The name and description belong to the whole skill, so an input that sets one conflicts with any change.
    if ((request.name && name !== old?.name) || (request.description && description !== old?.description)) {
      assertCurrent(shelf, request, old);
    }
    sides = { before: old, saved: { name, description, files, ...(old?.isPartial && { isPartial: true }) } };
    return sides.saved;
  };
  // The entry file refers to all the others, so a save of it sees the whole skill.
  const written = updateIfCurrent(shelf, request, edit, { touched: [path], onlyPath: isEntry ? undefined : path });
  return { written, ...sides };
}

/** The name and description that this save changed in the frontmatter. Unchanged ones must not undo what an input set. */
function changedDetails(before: Files | undefined, after: Files): { name?: string; description?: string } {
  const [old, next] = [before && manifestOf(before), manifestOf(after)];
  return {
    ...(next?.name !== undefined && next.name !== old?.name && { name: next.name }),
    ...(next?.description !== undefined && next.description !== old?.description && { description: next.description }),
  };
}

/** Removes one file, or with no path the whole skill. */
export function deleteFromShelf(
  shelf: Shelf,
  request: WriteRequest & { readonly path?: string | undefined },
): ShelfWrite {
  const { id, path } = request;
  // Checked before the write, which would create the store's file even for a mistyped id.
  openOrThrow(shelf, id);
  const edit: ShelfEdit = (old) => {
    if (!old) throw noSuchSkill(shelf, id);
    if (path === undefined) return undefined;
    fileOrThrow(old, path);
    return { ...old, files: withoutFile(old.files, path) };
  };
  return updateIfCurrent(shelf, request, edit, { touched: path === undefined ? undefined : [path] });
}

/** An export writes the description into SKILL.md, and every listing shows it. */
function assertNoKeyIn(description: string | undefined): void {
  if (description === undefined || findPrivateKey(description) === undefined) return;
  throw new SkillzError("invalid_input", {
    en: "Nothing was written: the description holds a private key, which every reader of the skill would get.",
    zh: "未写入任何内容：description 含有私钥，而该技能的所有读取者都能看到它。",
  });
}

function assertEntryFits(path: string, bytes: Uint8Array): void {
  if (!isEntryName(path) || bytes.length <= LIMITS.entryBytes) return;
  const limit = `${LIMITS.entryBytes / 2 ** 20} MiB`;
  throw new SkillzError(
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
