// The catalog that a model would be shown of the installed skills.
import type { Catalog } from "../catalog/entries.ts";
import { type HostCatalog, type HostCatalogOptions, type HostCatalogSkill, hostCatalog } from "../catalog/host.ts";
import { buildCatalog, type CatalogOptions } from "../catalog/render.ts";
import { UsageError } from "../core/errors.ts";
import { homeFolder } from "../core/platform.ts";
import type { HostId } from "../hosts/table.ts";
import { type AvailableOptions, type AvailableSkill, findAvailable, type Unavailable } from "./installed.ts";

type CatalogedSkill = HostCatalogSkill & { readonly folder: string };

export interface InstalledCatalog extends Catalog<CatalogedSkill> {
  readonly host: HostId | undefined;
  readonly basis?: HostCatalog["basis"];
  /** Whether descriptions were asked for, from a host that leaves them out. */
  readonly descriptions: boolean;
  readonly unavailable: Unavailable;
}

export function toCataloged(skill: AvailableSkill): CatalogedSkill {
  const { name, description, frontmatter, entryPath, path, hidden, nameOnly } = skill;
  return { name, description, metadata: frontmatter, path: entryPath, folder: path, hidden, nameOnly };
}

export async function catalogInstalled(
  options: AvailableOptions & HostCatalogOptions & Pick<CatalogOptions, "format" | "budget">,
): Promise<InstalledCatalog> {
  const { host, format, budget, descriptions = false } = options;
  if (host && (format || budget)) {
    throw new UsageError("bad_usage", {
      en: "A host has its own layout and budget: leave out --format and --budget, or --host.",
      zh: "宿主有自己的格式和预算：请去掉 --format 和 --budget，或去掉 --host。",
    });
  }
  const { skills: available, unavailable } = await findAvailable(options);
  const skills = available.map(toCataloged);
  const catalog = host
    ? hostCatalog(host, skills, { descriptions, home: homeFolder(options.env) })
    : buildCatalog(skills, { format, budget });
  return { ...catalog, host, descriptions, unavailable };
}
