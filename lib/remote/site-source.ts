// A site with a well-known index as a source of skills: version 0.2.0, and the older form that lists loose files.

import { posix } from "node:path";
import * as v from "valibot";
import { SkillzError } from "../core/errors.ts";
import {
  assertArchiveEntries,
  assertPath,
  assertWithinLimits,
  type Files,
  fileOf,
  filesOf,
  type SkillFile,
  sha256,
} from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { pathProblem } from "../core/paths.ts";
import { writeZip } from "../core/zip.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { skillOfZip } from "../source/read-archive.ts";
import { publicUrl } from "./address.ts";
import { type DownloadOptions, downloadFile, readLimited } from "./download.ts";
import type { RemoteSource } from "./source.ts";
import { INDEX_SCHEMA } from "./source.ts";

const MAX_INDEX_BYTES = 16 * 2 ** 20;

const listedSkill = v.looseObject({ name: v.string(), description: v.fallback(v.optional(v.string()), undefined) });
const indexSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ $schema: v.optional(v.unknown()), skills: v.array(listedSkill) }),
);
const artifactSchema = v.object({
  type: v.picklist(["skill-md", "archive"]),
  url: v.string(),
  digest: v.pipe(v.string(), v.regex(/^sha256:[\da-f]{64}$/i)),
});
const looseFilesSchema = v.object({ files: v.array(v.string()) });

type Site = Omit<DownloadOptions, "maxBytes"> & { readonly index: URL };

function indexCandidates(site: URL): URL[] {
  const path = site.pathname.replace(/\/+$/, "");
  const folders = /\/\.well-known\/[^/]+$/.test(path)
    ? [path]
    : ["agent-skills", "skills"].map((name) => `${path.replace(/\/\.well-known$/, "")}/.well-known/${name}`);
  const paths = path.endsWith("/index.json") ? [path] : folders.map((folder) => `${folder}/index.json`);
  return paths.map((pathname) => Object.assign(new URL(site), { pathname }));
}

/** Undefined where the site has no index. Many answer any path with a page, so what is no index counts as none. */
export async function openSiteSource(url: string, signal: AbortSignal | undefined): Promise<RemoteSource | undefined> {
  const site = new URL(url);
  for (const index of indexCandidates(site)) {
    const bytes = await downloadFile(index, { site, signal, maxBytes: MAX_INDEX_BYTES });
    const parsed = v.safeParse(indexSchema, bytes && new TextDecoder().decode(bytes));
    if (!parsed.success) continue;
    const { $schema, skills } = parsed.output;
    if ($schema !== undefined && $schema !== INDEX_SCHEMA) {
      throw badIndex(index, {
        en: "its $schema is not one that this skillz knows",
        zh: "当前 skillz 不认识它的 $schema",
      });
    }
    const byName = new Map(skills.toReversed().map((skill) => [skill.name, skill]));
    const offered = [...byName.values()].reverse().map(({ name, description }) => ({ name, description, path: name }));
    return {
      url: publicUrl(index.href),
      ref: undefined,
      commit: undefined,
      readOffer: async () => ({ skills: offered, skipped: [], submodules: [] }),
      fetchSkills: async () => async (name) => {
        const listed = byName.get(name);
        if (!listed) throw badIndex(index, { en: `it does not list "${name}"`, zh: `其中没有列出“${name}”` });
        return { skill: await downloadSkill({ site, signal, index }, listed, $schema !== undefined), notes: [] };
      },
    };
  }
  return undefined;
}

/** Every form becomes a zip, so that one reader judges its paths and says what ships. */
async function downloadSkill(
  site: Site,
  listed: v.InferOutput<typeof listedSkill>,
  hasSchema: boolean,
): Promise<Skill> {
  const { name } = listed;
  const skillOfFiles = (files: Files): Skill => skillOfZip(writeZip(name, files), name);
  const incomplete = { en: `its entry "${name}" is not valid`, zh: `其中的条目“${name}”无效` };
  if (pathProblem(name) || name.includes("/")) throw badIndex(site.index, incomplete);
  if (!hasSchema && !("digest" in listed) && v.is(looseFilesSchema, listed))
    return skillOfFiles(await downloadLooseFiles(site, name, listed.files));

  const artifact = v.safeParse(artifactSchema, listed);
  const url = artifact.success ? URL.parse(artifact.output.url, site.index.href) : null;
  if (!artifact.success || !url || !["https:", site.index.protocol].includes(url.protocol))
    throw badIndex(site.index, incomplete);
  const { type, digest } = artifact.output;
  const bytes = await downloadListed(site, url, type === "archive" ? LIMITS.archiveBytes : LIMITS.entryBytes);
  if (`sha256:${sha256(bytes)}` !== digest.toLowerCase()) {
    const shown = publicUrl(url.href);
    throw new SkillzError(
      "digest_mismatch",
      { en: `${shown} does not have the digest that the index gives.`, zh: `${shown} 的摘要与索引中给出的不符。` },
      { hint: { en: "Try again later, or tell the site's owner.", zh: "请稍后重试，或告知站点所有者。" } },
    );
  }
  if (type === "skill-md") return skillOfFiles(filesOf([[ENTRY_FILE, fileOf(bytes)]]));
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  return isGzip ? skillOfFiles(await readTarball(bytes, url)) : skillOfZip(bytes, name);
}

async function downloadListed(site: Site, url: URL, maxBytes: number): Promise<Buffer> {
  const bytes = await downloadFile(url, { ...site, maxBytes });
  if (bytes) return bytes;
  const shown = publicUrl(url.href);
  throw badIndex(site.index, { en: `it lists ${shown}, which is not there`, zh: `其中列出的 ${shown} 不存在` });
}

async function downloadLooseFiles(site: Site, name: string, paths: readonly string[]): Promise<Files> {
  assertWithinLimits(paths.length, 0);
  paths.forEach(assertPath);
  const files: [string, SkillFile][] = [];
  let total = 0;
  for (const path of paths) {
    const url = new URL([name, ...path.split("/")].map(encodeURIComponent).join("/"), site.index);
    const bytes = await downloadListed(site, url, LIMITS.skillBytes);
    total += bytes.length;
    assertWithinLimits(0, total);
    // This form has no modes. A first line that names an interpreter shows that the file is meant to be run.
    files.push([path, fileOf(bytes, bytes.toString("latin1", 0, 2) === "#!")]);
  }
  return filesOf(files);
}

async function readTarball(bytes: Buffer, url: URL): Promise<Files> {
  const [{ unpackTar }, { createGunzip }] = await Promise.all([import("modern-tar"), import("node:zlib")]);
  const refuse = ({ en, zh }: Message): SkillzError => {
    const shown = publicUrl(url.href);
    return new SkillzError("bad_archive", { en: `${shown} is refused: ${en}.`, zh: `${shown} 被拒绝：${zh}。` });
  };
  const entries = await readLimited(createGunzip().end(bytes), LIMITS.archiveBytes, url)
    .then((tar) => unpackTar(tar, { strict: true }))
    .catch((error: unknown) => {
      throw error instanceof SkillzError ? error : refuse({ en: "the archive is damaged", zh: "压缩包已损坏" });
    });
  assertArchiveEntries(entries.length);
  const tidy = (name: string): string => name.replace(/^(?:\.\/)+/, "");
  const files = new Map<string, SkillFile>();
  for (const { header, data } of entries) {
    if (header.type === "file") files.set(tidy(header.name), fileOf(data ?? "", ((header.mode ?? 0) & 0o100) !== 0));
  }
  for (const { header } of entries) {
    if (header.type !== "symlink" && header.type !== "link") continue;
    const [path, route = ""] = [tidy(header.name), header.linkname];
    const from = header.type === "link" ? "." : posix.dirname(path);
    const target = posix.isAbsolute(route) ? undefined : files.get(posix.join(from, route));
    if (!target) throw refuse({ en: `${path} is a link to no file in it`, zh: `链接 ${path} 没有指向其中的文件` });
    files.set(path, target);
  }
  return filesOf(files);
}

function badIndex(index: URL, { en, zh }: Message): SkillzError {
  const shown = publicUrl(index.href);
  return new SkillzError("bad_index", {
    en: `The index ${shown} cannot be used: ${en}.`,
    zh: `无法使用索引 ${shown}：${zh}。`,
  });
}
