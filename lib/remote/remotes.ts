// The remote sources of one command. Each is reached once, however many skills come from it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../core/disk.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import type { GitOptions } from "../core/git.ts";
import { cacheFolder } from "../core/platform.ts";
import { withScratch } from "../core/scratch.ts";
import { writeAtomic } from "../place/file.ts";
import { digestOfFiles, type Pin } from "../place/pin.ts";
import { tryTo } from "../place/system.ts";
import { type StagedSkill, stage, zipOf } from "../skill/stage.ts";
import { skillOfZip } from "../source/read-archive.ts";
import { parseRemote, publicUrl, type RemoteAddress } from "./address.ts";
import { openGitSource } from "./git-source.ts";
import type { FetchedSkill, RemoteSource } from "./source.ts";

export type PinnedSkill = FetchedSkill & { readonly staged: StagedSkill };

export interface Remotes {
  open(address: RemoteAddress): Promise<RemoteSource>;
  /** What a pin's source holds now, on the ref that the pin follows. */
  openLatest(pin: Pin): Promise<RemoteSource>;
  /** Gives the function that opens one of these, exactly as it was pinned. Pins of one commit are read in one go. */
  pinnedOpener(pins: readonly Pin[]): (pin: Pin) => Promise<PinnedSkill>;
  /** A site serves only its latest files, so the cache keeps each version that was pinned. */
  remember(pin: Pin, staged: StagedSkill): void;
}

export interface RemoteOptions extends GitOptions {
  /** Called before a source is first read, which can take long. The URL has no credential. */
  readonly onFetch?: ((url: string) => void) | undefined;
}

/** The skills that `job` opens can be read until it ends. */
export function withRemotes<T>(options: RemoteOptions, job: (remotes: Remotes) => Promise<T>): Promise<T> {
  return withScratch((scratch) => job(createRemotes(scratch, options)));
}

function createRemotes(scratch: string, { onFetch, ...options }: RemoteOptions): Remotes {
  const sources = new Map<string, Promise<RemoteSource>>();
  const announced = new Set<string>();
  const zipPath = ({ digest }: Pin): string =>
    join(cacheFolder(options.env), "sites", `${digest.replace(":", "-")}.zip`);

  function open(address: RemoteAddress): Promise<RemoteSource> {
    const key = JSON.stringify(address);
    if (!announced.has(address.url)) onFetch?.(publicUrl(address.url));
    announced.add(address.url);
    const source = sources.get(key) ?? openAddress(address, scratch, options);
    sources.set(key, source);
    return source;
  }

  function readRemembered(pin: Pin): PinnedSkill | undefined {
    if (pin.commit !== undefined || !isFile(zipPath(pin))) return undefined;
    try {
      return checkAgainst(pin, { skill: skillOfZip(readFileSync(zipPath(pin)), pin.path), notes: [] });
    } catch {
      // It is damaged, and is downloaded again.
      return undefined;
    }
  }

  return {
    open,
    openLatest: async (pin) => open(addressOf(pin, pin.ref)),
    pinnedOpener(pins) {
      const keyOf = ({ source, commit }: Pin): string => `${source}#${commit}`;
      const groups = Map.groupBy(pins, keyOf);
      const openers = new Map<string, ReturnType<RemoteSource["fetchSkills"]>>();
      return async (pin) => {
        const remembered = readRemembered(pin);
        if (remembered) return remembered;
        const paths = (groups.get(keyOf(pin)) ?? []).map(({ path }) => path);
        const opener =
          openers.get(keyOf(pin)) ?? open(addressOf(pin, pin.commit)).then((from) => from.fetchSkills(paths));
        openers.set(keyOf(pin), opener);
        return checkAgainst(pin, await (await opener)(pin.path));
      };
    },
    remember(pin, staged) {
      if (pin.commit === undefined) tryTo(() => writeAtomic(zipPath(pin), zipOf(staged)));
    },
  };
}

/** A lock or a receipt may come from anybody, so its source is judged as a typed one is. */
function addressOf({ source, commit }: Pin, ref: string | undefined): RemoteAddress {
  const address = parseRemote(ref === undefined ? source : `${source}#${ref}`);
  const kind = commit === undefined ? "site" : "git";
  if (!address || (kind === "site" && address.kind !== "site")) throw noSourceAt(source);
  return { kind, url: address.url, ref: address.ref };
}

async function openAddress(address: RemoteAddress, scratch: string, options: GitOptions): Promise<RemoteSource> {
  if (address.kind === "git") return openGitSource(address, scratch, options);
  const { openSiteSource } = await import("./site-source.ts");
  const site = await openSiteSource(address.url, options.signal).catch((error: unknown) => {
    // Git may get through where a plain request does not, with the user's login, proxy or certificate.
    if (address.kind === "either" && ["login_refused", "connection"].includes(toSkillzError(error).code))
      return undefined;
    throw error;
  });
  if (site) return site;
  if (address.kind === "site") throw noSourceAt(address.url);
  return openGitSource(address, scratch, options);
}

function noSourceAt(url: string): SkillzError {
  const shown = publicUrl(url);
  return new SkillzError("not_found", {
    en: `There is no valid index of skills at ${shown}.`,
    zh: `${shown} 处没有有效的技能索引。`,
  });
}

function checkAgainst(pin: Pin, fetched: FetchedSkill): PinnedSkill {
  const { staged } = stage(fetched.skill);
  if (staged && digestOfFiles(staged.files) === pin.digest) return { ...fetched, staged };
  throw new SkillzError(
    "digest_mismatch",
    {
      en: `"${pin.path}" in ${pin.source} does not have the digest that was pinned.`,
      zh: `${pin.source} 中的“${pin.path}”与锁定的摘要不符。`,
    },
    {
      hint: {
        en: "The source or the lock has changed. To review what it holds now: skillz update --dry-run --diff",
        zh: "来源或锁文件已改变。可运行 skillz update --dry-run --diff 查看它现在的内容。",
      },
    },
  );
}
