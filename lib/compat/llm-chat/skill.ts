import { basename, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SkillzError } from "../../core/errors.ts";
import type { ShelvedSkill } from "../../shelf/shelf.ts";
import { type Rewrite, rewritten } from "../../skill/edit.ts";
import { type Manifest, parseManifest } from "../../skill/manifest.ts";
import { DIGEST_KEY, isStructured, metadataOf } from "../../skill/sections.ts";
import { Configuration } from "./configuration.ts";
import type { Library } from "./library.ts";
import { chatName, findSkill, normalName } from "./names.ts";
import * as operations from "./operations.ts";
import { listResourceFiles, readableText, type SkillResource } from "./resources.ts";
import { folderStorage } from "./storage.ts";

export const BodyFormat = { Plain: "plain", Structured: "structured" } as const;
export type BodyFormat = (typeof BodyFormat)[keyof typeof BodyFormat];

/** A list, or as the specification has it, one text with commas. */
export function tagsOf(entry: Manifest): string[] {
  const tags = metadataOf(entry, "tags");
  const all = Array.isArray(tags) ? tags : typeof tags === "string" ? tags.split(",") : [];
  return all.map((tag) => String(tag).trim()).filter(Boolean);
}

/** A skill as it was when it was read. Its methods act on what is there now, and bring its fields up to date. */
export class Skill {
  name: string;
  description: string;
  body: string;
  /** The folder of skills. Empty in memory and in a store. */
  readonly rootDir: string;
  #library: Library | undefined;
  #entry: Manifest | undefined;
  /** Each is set once it has been handed out or assigned, until the next write. */
  #tags: string[] | undefined;
  #format: BodyFormat | undefined;
  /** The fields as they were read, so that `save` writes only what was changed. */
  #read: Pick<Skill, "name" | "description" | "body"> | undefined;

  /** A skill for the folder `rootDir`, which `save` writes. */
  constructor(name: string, description: string, body: string, rootDir: string) {
    this.name = name;
    this.description = description;
    this.body = body;
    this.rootDir = rootDir;
  }

  /** Null where the text has no name or no description. */
  static parse(content: string, rootDir: string): Skill | null {
    const entry = parseManifest(Buffer.from(content));
    if (!entry.name || !entry.description) return null;
    const skill = new Skill(entry.name, entry.description, entry.body.trim(), rootDir);
    skill.#entry = entry;
    return skill;
  }

  static nameToDirName(name: string): string {
    return normalName(name);
  }

  /** For the registry. What it passes is internal, so the published types do not describe it. */
  static from(internal: object, shelved: ShelvedSkill): Skill {
    const library = internal as Library;
    const skill = new Skill("", "", "", library.root);
    skill.#library = library;
    skill.#take(shelved);
    return skill;
  }

  /** Assign it or change it in place. The next write of this object saves it. */
  get tags(): string[] {
    this.#tags ??= this.#entry ? tagsOf(this.#entry) : [];
    return this.#tags;
  }

  set tags(tags: string[]) {
    this.#tags = tags;
  }

  get isStructured(): boolean {
    return this.metadataBodyFormat === "structured";
  }

  /** Changing it keeps the text of the body. */
  get metadataBodyFormat(): BodyFormat {
    return (
      this.#format ?? ((this.#entry ? isStructured(this.#entry) : this.body.trim() === "") ? "structured" : "plain")
    );
  }

  set metadataBodyFormat(format: BodyFormat) {
    this.#format = format;
  }

  /** Where it lies, or would. Empty in memory and in a store. */
  get skillDir(): string {
    const name = normalName(this.name);
    return this.#library?.folderOf(this.#name) ?? (this.rootDir && name && join(this.rootDir, name));
  }

  get dirName(): string {
    return basename(this.skillDir) || normalName(this.name);
  }

  /** The YAML, without its fences. */
  frontmatter(): string {
    const { text, frontmatter } = this.#edited();
    return frontmatter
      ? text
          .slice(...frontmatter.range)
          .replaceAll("\r\n", "\n")
          .trimEnd()
      : "";
  }

  /** The text of its SKILL.md. */
  serialize(): string {
    return this.#edited().text;
  }

  /** Creates the skill, or writes the fields that were changed. */
  async save(): Promise<void> {
    const { name, description, body } = this;
    const library = this.#opened();
    const old = this.#read;
    if (!old && !findSkill(library.currentShelf(), name)) {
      return this.#reload(operations.createSkill(library, name, description, this.#edited()));
    }
    const updates = {
      ...(old && name !== old.name && { new_name: name }),
      ...(description !== old?.description && { description }),
      ...(body !== old?.body && (old || !this.isStructured) && { body }),
    };
    if (Object.keys(updates).length > 0) await this.update(updates);
    else this.#saveMetadata();
  }

  async update(updates: operations.SkillUpdates): Promise<void> {
    this.#reload(operations.updateSkill(this.#opened(), this.#name, updates, this.#changedMetadata()));
  }

  rename(newName: string): Promise<void> {
    return this.update({ new_name: newName });
  }

  async remove(): Promise<void> {
    operations.deleteSkill(this.#opened(), this.#name);
  }

  /** Writes the body that its sections give now. */
  async recomposeBody(): Promise<void> {
    this.#saveMetadata();
    operations.recomposeBody(this.#opened(), this.#name);
    this.#reload();
  }

  /** Null where there is no such resource, or it is no text. */
  async getResource(resourceType: string, name: string): Promise<string | null> {
    const { files } = operations.openByName(this.#opened(), this.#name, "read");
    const file = files.get(resourceType === "files" ? name : `${resourceType}/${name}`);
    return (file && readableText(file)) ?? null;
  }

  async setResource(resourceType: string, name: string, content: string): Promise<void> {
    this.#saveMetadata();
    operations.setResource(this.#opened(), this.#name, resourceType, name, content);
    this.#reload();
  }

  async deleteResource(resourceType: string, name: string): Promise<void> {
    this.#saveMetadata();
    operations.deleteResource(this.#opened(), this.#name, resourceType, name);
    this.#reload();
  }

  async listResources(): Promise<{ resource: SkillResource; fileName: string }[]> {
    const { files } = operations.openByName(this.#opened(), this.#name, "read");
    return listResourceFiles(files).map(({ resource, fileName }) => ({ resource, fileName }));
  }

  /** As the shelf knows it. */
  get #name(): string {
    return this.#read?.name ?? this.name;
  }

  #opened(): Library {
    if (!this.#library) {
      if (!this.rootDir) throw new SkillzError("bad_usage", NO_FOLDER);
      const config = new Configuration({});
      this.#library = { ...folderStorage(resolve(this.rootDir), config), config, changed() {} };
    }
    return this.#library;
  }

  /** The keys of `metadata` that were changed here, if any. */
  #changedMetadata(entry = this.#entry): Rewrite["metadata"] {
    const changes: Record<string, unknown> = {};
    if (this.#tags && !isDeepStrictEqual(this.#tags, entry ? tagsOf(entry) : [])) {
      // A list, as llm-chat-skill reads it, unless the author wrote the text that the specification asks for.
      const isText = entry && typeof metadataOf(entry, "tags") === "string" && !this.#tags.join("").includes(",");
      changes.tags = this.#tags.length === 0 ? undefined : isText ? this.#tags.join(", ") : [...this.#tags];
    }
    if (this.#format && (!entry || this.isStructured !== isStructured(entry))) {
      Object.assign(
        changes,
        this.isStructured ? { "body-format": "structured" } : { "body-format": undefined, [DIGEST_KEY]: undefined },
      );
    }
    return Object.keys(changes).length > 0 ? changes : undefined;
  }

  #saveMetadata(): void {
    const metadata = this.#changedMetadata();
    if (metadata) this.#reload(operations.updateSkill(this.#opened(), this.#name, {}, metadata));
  }

  #edited(): Manifest {
    const { name, description, body } = this;
    if (!this.#entry) {
      const entry = operations.newEntry(name, description, body);
      return rewritten(entry, { metadata: this.#changedMetadata(entry) });
    }
    const changed = (key: "name" | "description" | "body", was: string | undefined): string | undefined =>
      this[key] === was ? undefined : this[key];
    return rewritten(this.#entry, {
      name: changed("name", this.#entry.name),
      description: changed("description", this.#entry.description),
      body: changed("body", this.#read?.body ?? this.#entry.body.trim()),
      metadata: this.#changedMetadata(),
    });
  }

  #reload(name = this.#name): void {
    this.#take(operations.openByName(this.#opened(), name, "write"));
  }

  #take(shelved: ShelvedSkill): void {
    this.#entry = operations.entryOrEmpty(shelved.files);
    [this.#tags, this.#format] = [undefined, undefined];
    this.#read = {
      name: chatName(shelved),
      description: shelved.description,
      body: operations.composedBody(shelved.files, this.#entry),
    };
    Object.assign(this, this.#read);
  }
}

const NO_FOLDER = {
  en: "This skill has no folder. Give it a rootDir, or create it through a SkillRegistry.",
  zh: "该技能没有所在的文件夹。请提供 rootDir，或通过 SkillRegistry 创建。",
};
