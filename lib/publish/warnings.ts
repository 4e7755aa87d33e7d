// What would keep a publication from reaching its users.
import { basename, join } from "node:path";
import type { PublishedFolderPlan } from "../build/published/folder.ts";
import { nextVersion } from "../build/published/identity.ts";
import type { ManifestsPlan } from "../build/published/manifests.ts";
import { joinMessages, type Message } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { AGENT_PLUGINS_SCHEMA, PLUGIN_FORMATS } from "../plugins/formats.ts";
import { loadsSkill, pluginFinder } from "../plugins/plugin.ts";
import { isSecretPath } from "../skill/credential-files.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { findPrivateKeyLine } from "../skill/private-keys.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { PUBLISHED_FOLDER, publishedRecordName } from "../source/published-record.ts";
import { type GitQuery, listChangesSinceVersion, listIgnored, readCommittedManifest } from "./repository.ts";
import type { BuiltSkill } from "./skills.ts";

export interface PublishWarning {
  /** Stable, for programs. */
  readonly code:
    | "same-version"
    | "git-ignored"
    | "not-published"
    | "not-at-root"
    | "foreign-manifest"
    | "secret"
    | "codex-cuts"
    | "not-listed"
    | "site";
  readonly message: Message;
}

export interface Publication {
  readonly root: string;
  readonly skills: readonly (BuiltSkill & { readonly staged: StagedSkill })[];
  readonly elsewhere: readonly string[];
  readonly folders: readonly PublishedFolderPlan[];
  readonly manifests: ManifestsPlan;
  readonly hasSite: boolean;
  /** False under --check. */
  readonly isWritten: boolean;
}

export async function findPublishWarnings(publication: Publication, git: GitQuery): Promise<PublishWarning[]> {
  const [sameVersion, ignored, prefix] = await Promise.all([
    findSameVersion(publication, git),
    findIgnored(publication, git),
    git("rev-parse", "--show-prefix"),
  ]);
  const found: [PublishWarning["code"], Message | false | undefined][] = [
    ["same-version", sameVersion],
    ["git-ignored", ignored],
    ["secret", secretsMessage(publication)],
    ["codex-cuts", codexCutMessage(publication)],
    ["not-listed", notListedMessage(publication)],
    ["not-published", elsewhereMessage(publication)],
    ["not-at-root", Boolean(prefix?.trim()) && NOT_AT_ROOT],
    ["foreign-manifest", publication.manifests.hasForeignPluginJson && FOREIGN_PLUGIN_JSON],
    ...(publication.hasSite ? publication.skills : []).map(({ staged }): (typeof found)[0] => [
      "site",
      siteMessage(staged),
    ]),
  ];
  return found.flatMap(([code, message]) => (message ? [{ code, message }] : []));
}

const MAX_LISTED = 5;

const listed = (items: readonly string[]): Message =>
  joinMessages([...items.slice(0, MAX_LISTED), ...(items.length > MAX_LISTED ? ["…"] : [])]);

async function findSameVersion(publication: Publication, git: GitQuery): Promise<Message | undefined> {
  const { folders, manifests, isWritten } = publication;
  const { version, isSameVersion } = manifests;
  if (!isSameVersion) return undefined;
  const committed = await readCommittedManifest(git);
  // Nobody has a version that is not committed yet.
  if (committed && committed.version !== version) return undefined;
  const changes = committed ? await listChangesSinceVersion(git, version) : [];
  // Once the files are written Git knows best, since they may have changed back.
  const planned = committed && isWritten ? [] : folders;
  const names = new Set([
    ...changes.flatMap((path) => /^[^/]+\/([^/]+)\//.exec(path)?.[1] ?? []),
    ...planned.filter(({ stale }) => stale.length > 0).map(({ folder }) => basename(folder)),
  ]);
  if (names.size === 0) return undefined;
  const { en, zh } = listed([...names]);
  const command = `skillz publish --version ${nextVersion(version)}`;
  return {
    en: `${en} changed, but the version is still ${version}, so people who have the plugin will not get the change. Run: ${command}`,
    zh: `${zh} 已改动，但版本仍是 ${version}，已安装该插件的用户不会收到这些改动。请运行：${command}`,
  };
}

async function findIgnored({ root, skills, manifests }: Publication, git: GitQuery): Promise<Message | undefined> {
  const paths = skills.flatMap((skill) => {
    const { staged, isCopied } = skill;
    const folder = folderOf(skill);
    const record = isCopied ? [`${PUBLISHED_FOLDER}/${publishedRecordName(staged.name)}`] : [];
    return [...[...staged.files.keys()].map((path) => `${folder}/${path}`), ...record];
  });
  const ignored = await listIgnored(root, git, [...manifests.files.map(({ path }) => path), ...paths]);
  if (ignored.length === 0) return undefined;
  const { en, zh } = listed(ignored);
  return {
    en: `Git ignores ${en}, so users would not get all that is published. Change .gitignore, or add with: git add --force`,
    zh: `Git 会忽略 ${zh}，用户将得不到完整的发布内容。请修改 .gitignore，或用 git add --force 添加。`,
  };
}

function secretsMessage({ skills }: Publication): Message | undefined {
  const secrets = skills.flatMap(({ staged: { name, files } }) =>
    [...files]
      .filter(([path, file]) => file.includedByName && (isSecretPath(path, () => file) || findPrivateKeyLine(file)))
      .map(([path]) => `${PUBLISHED_FOLDER}/${name}/${path}`),
  );
  if (secrets.length === 0) return undefined;
  const { en, zh } = listed(secrets);
  return {
    en: `build.include ships ${en}, which may hold secrets. Whoever can install the skill can read them.`,
    zh: `build.include 使 ${zh} 随技能发布，其中可能含有机密。能安装该技能的人都能读到。`,
  };
}

/** Codex 0.177.3 gives its model no more of a SKILL.md from an Agent Plugins plugin. Other plugins have no such limit. */
const CODEX_PORTABLE_BYTES = 8000;

function codexCutMessage({ skills, manifests }: Publication): Message | undefined {
  const portable = manifests.files.find(({ path }) => path === PLUGIN_FORMATS["agent-plugins"].manifest);
  const long = skills.filter(({ staged }) => (staged.files.get(ENTRY_FILE)?.size ?? 0) > CODEX_PORTABLE_BYTES);
  if (long.length === 0 || !portable?.text.includes(AGENT_PLUGINS_SCHEMA)) return undefined;
  const { en, zh } = listed(long.map(({ name }) => name));
  return {
    en: `When a user names ${en}, Codex reads only the first 8,000 bytes of SKILL.md. Shorten it, or take "$schema" out of plugin.json, so that Codex uses the manifest in .claude-plugin.`,
    zh: `用户点名使用 ${zh} 时，Codex 只读取 SKILL.md 的前 8000 字节。请缩短该文件，或删除 plugin.json 中的 "$schema"，让 Codex 改用 .claude-plugin 中的清单。`,
  };
}

/** An author's own `skills` list, in a manifest or in the marketplace, does not grow by itself. */
function notListedMessage(publication: Publication): Message | undefined {
  const { root, skills, manifests } = publication;
  const plugins = pluginFinder()
    .pluginsAt(root)
    .filter(({ name }) => name === manifests.name);
  const missing = skills.filter((skill) => plugins.some((plugin) => !loadsSkill(plugin, join(root, folderOf(skill)))));
  if (missing.length === 0) return undefined;
  const { en, zh } = listed(missing.map(({ name }) => name));
  return {
    en: `The "skills" list of a manifest or of the marketplace leaves out ${en}. Add to it, or remove it.`,
    zh: `某个清单或市场文件的 "skills" 列表中缺少 ${zh}。请补上，或删除该列表。`,
  };
}

const folderOf = ({ target, name, isCopied }: BuiltSkill): string =>
  `${PUBLISHED_FOLDER}/${isCopied ? name : basename(target.path)}`;

function elsewhereMessage({ root, elsewhere }: Publication): Message | undefined {
  if (elsewhere.length === 0) return undefined;
  const { en, zh } = listed(elsewhere.map((path) => relativePosix(root, path)));
  return {
    en: `Not published, since hosts look only right below ${PUBLISHED_FOLDER}/: ${en}.`,
    zh: `以下技能未发布，因为宿主只在 ${PUBLISHED_FOLDER}/ 的下一级查找：${zh}。`,
  };
}

/** What `npx skills` unpacks from an index at most. */
const SITE_LIMITS = { files: 1000, bytes: 50 * 2 ** 20 };

function siteMessage({ name, files }: StagedSkill): Message | undefined {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (files.size > SITE_LIMITS.files || bytes > SITE_LIMITS.bytes) {
    return {
      en: `npx skills will not take ${name} from the site: it has over 1,000 files or 50 MiB.`,
      zh: `npx skills 不会从站点安装 ${name}：它超过了 1000 个文件或 50 MiB。`,
    };
  }
  // OpenCode uses a listed path both as an address and as a file's name, so no escaping can serve.
  const unreachable = [...files.keys()].filter((path) => /[#?%]/.test(path));
  if (unreachable.length === 0) return undefined;
  const { en, zh } = listed(unreachable);
  return {
    en: `OpenCode cannot fetch ${name} whole from the site. Take #, ? and % out of ${en}.`,
    zh: `OpenCode 无法从站点完整获取 ${name}。请去掉 ${zh} 中的 #、? 和 %。`,
  };
}

const NOT_AT_ROOT: Message = {
  en: "This folder is not the root of its Git repository, and agents look for the manifests only there.",
  zh: "该文件夹不是 Git 仓库的根目录，而智能体只在根目录查找清单。",
};
const FOREIGN_PLUGIN_JSON: Message = {
  en: "plugin.json seems to be another program's, and is left as it is. An agent that reads it first may refuse the plugin.",
  zh: "plugin.json 似乎属于其他程序，因此保持原样。优先读取它的智能体可能会拒绝该插件。",
};
