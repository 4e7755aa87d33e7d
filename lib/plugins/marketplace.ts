import { join, resolve } from "node:path";
import { isRecord } from "../core/json.ts";
import { MARKETPLACE_FILES, MARKETPLACE_FORMAT_IDS, type MarketplaceFormat } from "./formats.ts";
import { type JsonFile, type JsonObject, type JsonPath, readJsonFile } from "./json-file.ts";

export interface Marketplace {
  readonly format: MarketplaceFormat;
  /** The folder from which its paths start. */
  readonly root: string;
  readonly file: JsonFile;
  readonly entries: readonly MarketplaceEntry[];
}

/** One item of a marketplace's `plugins`. */
export interface MarketplaceEntry {
  readonly format: MarketplaceFormat;
  readonly marketplaceRoot: string;
  readonly file: JsonFile;
  readonly at: JsonPath;
  readonly data: JsonObject;
  /** Undefined for a plugin that is fetched from elsewhere. The folder need not exist. */
  readonly source: { readonly written: string; readonly at: JsonPath; readonly folder: string } | undefined;
}

/** The marketplaces whose root is this folder. */
export function readMarketplaces(root: string): Marketplace[] {
  return MARKETPLACE_FORMAT_IDS.flatMap((format) => {
    const file = readJsonFile(join(root, MARKETPLACE_FILES[format]));
    if (!file) return [];
    const items: unknown[] = Array.isArray(file.data.plugins) ? file.data.plugins : [];
    const entries = items.flatMap((data, index): MarketplaceEntry[] => {
      if (!isRecord(data)) return [];
      const at = ["plugins", index];
      return [{ format, marketplaceRoot: root, file, at, data, source: localSource(root, file, data.source, at) }];
    });
    return [{ format, root, file, entries }];
  });
}

function localSource(root: string, file: JsonFile, source: unknown, entryAt: JsonPath): MarketplaceEntry["source"] {
  if (isRecord(source) && source.source === "local" && typeof source.path === "string") {
    return { written: source.path, at: [...entryAt, "source", "path"], folder: resolve(root, source.path) };
  }
  if (typeof source !== "string") return undefined;
  // Only a bare name starts from `metadata.pluginRoot`.
  const { metadata } = file.data;
  const base = isRecord(metadata) && !/^\.|\//.test(source) ? metadata.pluginRoot : undefined;
  const written = typeof base === "string" ? `./${base.replace(/^\.\/|\/$/g, "")}/${source}` : source;
  return { written, at: [...entryAt, "source"], folder: resolve(root, written) };
}
