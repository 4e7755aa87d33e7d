// What `skillz publish` does: builds every skill, plans what people commit, and writes all of it or none.
import { basename, dirname, join } from "node:path";
import { isOutdated, type PublishedFolderPlan, planPublishedFolder } from "../build/published/folder.ts";
import type { PluginIdentity, WantedIdentity } from "../build/published/identity.ts";
import { planManifests } from "../build/published/manifests.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { type Environment, replacedFolder } from "../core/platform.ts";
import { listPublishedNames, PUBLISHED_FOLDER, SITE_FOLDER } from "../source/published-record.ts";
import { isWorkspace, SKILLS_FOLDER } from "../source/workspace.ts";
import { gitQueryIn, readOriginUrl } from "./repository.ts";
import { siteFiles } from "./site.ts";
import { type BuildSettings, buildPublishedSkills, findPublishRoot, nothingToPublishError } from "./skills.ts";
import { findPublishWarnings, type PublishWarning } from "./warnings.ts";
import { recoverPublished, writePublished } from "./write.ts";

export interface PublishOptions extends BuildSettings, WantedIdentity {
  readonly cwd: string;
  readonly env: Environment;
  /** Writes nothing. */
  readonly check: boolean;
  /** Whether work done by hand in a published folder may be replaced, once a copy is saved. */
  readonly force: boolean;
  /** Absolute. The root of a web site, which gets the index. */
  readonly site: string | undefined;
}

/** A skill's folder, a manifest or the site's index. Under --check, `status` is what publishing would do. */
export interface PublishedItem {
  readonly kind: "skill" | "manifest" | "site";
  readonly path: string;
  readonly status: "added" | "updated" | "removed" | "unchanged";
  /** The paths in a folder that differed. */
  readonly changed: readonly string[];
  /** Whether the difference was made there by hand. */
  readonly isEdited: boolean;
}

export interface PublishReport extends PluginIdentity {
  readonly root: string;
  readonly marketplaceName: string;
  readonly check: boolean;
  readonly skills: readonly {
    readonly path: string;
    readonly name: string;
    readonly isBuilt: boolean;
    readonly diagnostics: readonly Diagnostic[];
  }[];
  /** Empty where a skill did not build, since nothing is published then. */
  readonly items: readonly PublishedItem[];
  readonly warnings: readonly PublishWarning[];
  /** The copies of what --force replaced. */
  readonly saved: readonly string[];
  /** Where people will fetch the repository from. */
  readonly originUrl: string | undefined;
}

export async function publishRepository(options: PublishOptions): Promise<PublishReport> {
  const { env, check, force, signal } = options;
  const root = findPublishRoot(options.cwd);
  const siteFolder = options.site === undefined ? undefined : locateSite(root, options.site);
  if (!check) recoverPublished(root, replacedFolder(env));
  const built = await buildPublishedSkills(root, options);
  // Where only the output was checked out or copied, no source is gone: the copies are all that there is.
  const published = isWorkspace(root) ? listPublishedNames(root) : [];
  if (built.skills.length + published.length === 0) throw nothingToPublishError(root, built.elsewhere);

  const manifests = planManifests(root, options);
  const { name, version, marketplaceName } = manifests;
  const results = built.skills.map(({ target, name, staged, diagnostics }) => {
    return { path: target.path, name, isBuilt: staged !== undefined, diagnostics };
  });
  const report = { root, name, version, marketplaceName, check, skills: results };
  const skills = built.skills.flatMap(({ staged, ...skill }) => (staged ? [{ ...skill, staged }] : []));
  if (skills.length < results.length) return { ...report, items: [], warnings: [], saved: [], originUrl: undefined };

  const copied = skills.filter(({ isCopied }) => isCopied);
  const parent = join(root, PUBLISHED_FOLDER);
  if (copied.length > 0 && lstatIfExists(parent)?.isDirectory() === false) throw noFolderError(parent);
  const copies = copied.map(({ staged }) => planPublishedFolder(join(parent, staged.name), staged.files));
  const names = new Set(copied.map(({ staged }) => staged.name));
  const gone = published.filter((name) => !names.has(name));
  const orphans = gone.map((name) => planPublishedFolder(join(parent, name), undefined));
  const folders = [...copies, ...orphans];
  const site = siteFolder === undefined ? undefined : planPublishedFolder(siteFolder, siteFiles(skills), SHARED);
  const items = [
    ...copies.map((plan) => folderItem("skill", plan)),
    ...orphans.map((plan): PublishedItem => ({ ...folderItem("skill", plan), status: "removed" })),
    ...manifests.files.map(({ path, before, isChanged }): PublishedItem => {
      const status = !before ? "added" : isChanged ? "updated" : "unchanged";
      return { kind: "manifest", path: join(root, path), status, changed: [], isEdited: false };
    }),
    ...(site ? [folderItem("site", site)] : []),
  ];

  signal?.throwIfAborted();
  const writes = { root, folders, orphans, manifests: manifests.files, site };
  const saved = check ? [] : writePublished(writes, force ? replacedFolder(env) : undefined);
  const git = gitQueryIn(root, { env, signal });
  const publication = { ...built, root, skills, folders, manifests, hasSite: site !== undefined, isWritten: !check };
  const [warnings, originUrl] = await Promise.all([findPublishWarnings(publication, git), readOriginUrl(git)]);
  return { ...report, items, warnings, saved, originUrl };
}

const SHARED = { isShared: true };

function folderItem(kind: PublishedItem["kind"], plan: PublishedFolderPlan): PublishedItem {
  const { folder, stale, edits, isForeign } = plan;
  const status = !lstatIfExists(folder) ? "added" : isOutdated(plan) ? "updated" : "unchanged";
  return { kind, path: folder, status, changed: stale, isEdited: isForeign || edits.length > 0 };
}

/** The folder of the index. A path that ends in it already is taken as it is. */
function locateSite(root: string, site: string): string {
  const isIndexFolder = `${basename(dirname(site))}/${basename(site)}` === SITE_FOLDER;
  const folder = resolveRealPath(isIndexFolder ? site : join(site, SITE_FOLDER));
  const source = [PUBLISHED_FOLDER, SKILLS_FOLDER].map((path) => join(root, path)).find((top) => isWithin(top, folder));
  if (source === undefined) return folder;
  throw new UsageError(
    "out_overlaps_source",
    { en: `The site would lie among the skills in ${source}.`, zh: `站点会位于 ${source} 的技能之中。` },
    { hint: { en: "Give --site a folder that is apart from them.", zh: "请为 --site 指定一个与它们分开的文件夹。" } },
  );
}

function noFolderError(path: string): SkillzError {
  return new SkillzError(
    "destination_foreign",
    {
      en: `${path} is a link or a file, where the built skills need a folder.`,
      zh: `${path} 是链接或文件，而构建后的技能需要一个文件夹。`,
    },
    { hint: { en: "Move it away.", zh: "请先把它移走。" } },
  );
}
