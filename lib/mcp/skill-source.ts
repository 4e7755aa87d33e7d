import { isUtf8 } from "node:buffer";
import { extname } from "node:path/posix";
import { ProtocolError, ProtocolErrorCode, type Resource } from "@modelcontextprotocol/server";
import {
  DIRECTORY_MIME_TYPE,
  type Skill as ExtensionSkill,
  type SkillSource,
} from "@modelcontextprotocol/server/ext/skills";
import { toSkillzError } from "../core/errors.ts";
import { joinSentences, type Locale, type Message, translate } from "../core/locale.ts";
import { listAdvertised } from "../shelf/advertised.ts";
import type { CurrentShelf } from "../shelf/current.ts";
import { encodeContent } from "../shelf/encoding.ts";
import { openUnlessDamaged, type Shelf } from "../shelf/shelf.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { clipForResult } from "../tools/bounds.ts";
import { openServedSkill, openUri, skillUri, toExtensionSkill } from "./served-skill.ts";
import { isBusy, whenUnlocked } from "./unlocked.ts";

/** The official client follows 64 pages at most, and takes no message over 10 MB. */
const PAGE_SKILLS = 500;
const PAGE_BYTES = 2 ** 20;
const CURSOR = "after:";

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".md": "text/markdown",
  ".json": "application/json",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".svg": "image/svg+xml",
};
const mediaTypeOf = (path: string): string | undefined => MEDIA_TYPES[extname(path).toLowerCase()];

export interface SourceOptions {
  readonly locale: Locale;
  warn(message: Message): void;
  /** The client has seen a listing, and may keep it. */
  onListed(): void;
}

/** Serves the skills extension (SEP-2640) from a shelf. Each answer is made from what the shelf holds now. */
export function skillSource(currentShelf: CurrentShelf, { locale, warn, onListed }: SourceOptions): SkillSource {
  function shelfToList(): Shelf {
    const shelf = currentShelf();
    onListed();
    return shelf;
  }

  const source = {
    async list({ cursor }) {
      // An id, unlike a count, still marks its place after skills have come or gone.
      const after = cursor?.slice(CURSOR.length);
      if (cursor !== undefined && !cursor.startsWith(CURSOR)) throw invalid(translate(BAD_CURSOR, locale));
      const shelf = shelfToList();
      const ids = listAdvertised(shelf).flatMap(({ id }) => (after === undefined || id > after ? [id] : []));
      const skills: ExtensionSkill[] = [];
      let bytes = 0;
      for (const [at, id] of ids.entries()) {
        if (skills.length >= PAGE_SKILLS || bytes >= PAGE_BYTES) return { skills, nextCursor: CURSOR + ids[at - 1] };
        try {
          const skill = openServedSkill(shelf, id);
          if (!skill) continue;
          const entry = await toExtensionSkill(skill);
          skills.push(entry);
          bytes += JSON.stringify(entry).length;
        } catch (error) {
          if (isBusy(error)) throw error;
          warn(leftOut(id, error));
        }
      }
      return { skills };
    },

    async get(uri) {
      const found = openUri(currentShelf(), uri);
      if (found?.path !== ENTRY_FILE) return undefined;
      return toExtensionSkill(found.skill).catch((error) => {
        throw isBusy(error) ? error : invalid(translate(leftOut(found.skill.route[0] ?? "", error), locale));
      });
    },

    async read(uri) {
      const found = openUri(currentShelf(), uri);
      const bytes = found?.skill.files.get(found.path)?.read();
      if (!found || !bytes) return undefined;
      const type = mediaTypeOf(found.path);
      if (isUtf8(bytes)) return { text: encodeContent(bytes, true).content, mimeType: type ?? "text/plain" };
      return { bytes, mimeType: type ?? "application/octet-stream" };
    },

    async readDirectory(uri) {
      const found = openUri(currentShelf(), uri);
      if (!found) return undefined;
      const prefix = found.path && `${found.path}/`;
      const children = new Map<string, Resource>();
      for (const [path, { size }] of found.skill.files) {
        if (!path.startsWith(prefix)) continue;
        const [name = "", below] = path.slice(prefix.length).split("/");
        const kind = below ? { mimeType: DIRECTORY_MIME_TYPE } : { mimeType: mediaTypeOf(name), size };
        children.set(name, { uri: skillUri(found.skill, prefix + name), name, ...kind });
      }
      return children.size > 0 ? { resources: [...children.values()] } : undefined;
    },

    // For clients that know resources but not the extension. The SDK gives this listing no pages.
    async listResources() {
      const shelf = shelfToList();
      return listAdvertised(shelf)
        .slice(0, PAGE_SKILLS)
        .flatMap(({ id, description }) => {
          const skill = openUnlessDamaged(shelf, id) && openServedSkill(shelf, id);
          if (!skill?.files.has(ENTRY_FILE)) return [];
          return [
            {
              uri: skillUri(skill, ENTRY_FILE),
              name: id,
              description: clipForResult(description),
              mimeType: "text/markdown",
            },
          ];
        });
    },
  } satisfies SkillSource;

  return {
    list: (request) => whenUnlocked(() => source.list(request)),
    get: (uri) => whenUnlocked(() => source.get(uri)),
    read: (uri) => whenUnlocked(() => source.read(uri)),
    readDirectory: (uri) => whenUnlocked(() => source.readDirectory(uri)),
    listResources: () => whenUnlocked(source.listResources),
  };
}

const invalid = (text: string): ProtocolError => new ProtocolError(ProtocolErrorCode.InvalidParams, text);

const BAD_CURSOR: Message = {
  en: "This cursor is not from skills/list. Leave it out to start again.",
  zh: "该游标不是 skills/list 返回的。省略它即可从头开始。",
};

function leftOut(id: string, error: unknown): Message {
  const { en, zh } = toSkillzError(error).wording;
  return joinSentences(
    {
      en: `The skills extension leaves out "${id}", but the tool skill_load still loads it.`,
      zh: `技能扩展未收录“${id}”，但仍可用 skill_load 工具加载它。`,
    },
    { en: clipForResult(en), zh: clipForResult(zh) },
  );
}
