// Sorts the words of `install` into local and remote sources, and applies `--skill` to them all.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { toSkillzError, UsageError } from "../core/errors.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { parseRemote, type RemoteAddress } from "../remote/address.ts";
import type { Remotes } from "../remote/remotes.ts";
import { isArchiveName } from "../source/read-archive.ts";
import { TARGET_HINT } from "../source/targets.ts";
import { findRemoteCandidates, type RemoteChoice } from "./remote-sources.ts";
import { findLocalSources, type InstallSourceOptions, type InstallSources, STORE_PREFIX } from "./sources.ts";

const REMOTE_HINT: Message = {
  en: "Or name a source: owner/repo, a Git URL or a site. For one skill of it, or of the lock, add --skill NAME.",
  zh: "也可以指定来源：owner/repo、Git URL 或站点。若只要来源或锁文件中的某个技能，请加上 --skill NAME。",
};

/** A path that exists wins over owner/repo. */
function addressOfWord(word: string, cwd: string): RemoteAddress | undefined {
  if (word.startsWith(STORE_PREFIX) || /^[a-z]:/i.test(word) || existsSync(resolve(cwd, word))) return undefined;
  return isArchiveName(word) && !word.includes("://") ? undefined : parseRemote(word);
}

/** Throws for a word or a name that leads to no skill, so that nothing is installed before that is known. */
export async function findCandidates(
  words: readonly string[],
  options: InstallSourceOptions & RemoteChoice,
  remotes: Remotes,
): Promise<InstallSources & { readonly notes: readonly Message[] }> {
  const addresses = new Map(words.map((word) => [word, addressOfWord(word, options.cwd)]));
  const local = await findLocalSources(
    words.filter((word) => !addresses.get(word)),
    options,
  ).catch((error: unknown) => {
    const { code, wording, hint } = toSkillzError(error);
    throw code === "no_skill" && hint === TARGET_HINT
      ? new UsageError(code, wording, { hint: joinSentences(hint, REMOTE_HINT) })
      : error;
  });
  const wanted = options.skills;
  const offered = wanted.length > 0 ? local.candidates.flatMap((candidate) => candidate.readNames()[0] ?? []) : [];
  const candidates = local.candidates.filter(
    (candidate) => wanted.length === 0 || candidate.readNames().some((name) => wanted.includes(name)),
  );
  const [skipped, notes] = [[...local.skipped], [] as Message[]];
  for (const [word, address] of addresses) {
    if (!address) continue;
    const found = await findRemoteCandidates(address, options, remotes).catch((error: unknown) => {
      throw asMistypedPath(word, options.cwd, error) ?? error;
    });
    candidates.push(...found.candidates);
    offered.push(...found.offered);
    skipped.push(...found.skipped);
    notes.push(...found.notes);
  }
  const matched = new Set(wanted.length > 0 ? candidates.flatMap((candidate) => candidate.readNames()) : []);
  const missing = wanted.find((name) => !matched.has(name));
  if (missing !== undefined) throw noSuchSkill(missing, offered);
  return { candidates, skipped, notes };
}

/** `skills/dmeo` looks like owner/repo. Where it cannot be fetched and `skills` is a folder here, a path was meant. */
function asMistypedPath(word: string, cwd: string, error: unknown): UsageError | undefined {
  const { code, wording } = toSkillzError(error);
  if (word.includes(":") || !existsSync(resolve(cwd, word.split("/")[0] ?? ""))) return undefined;
  if (!["not_found", "login_refused", "connection", "no_git"].includes(code)) return undefined;
  return new UsageError(
    "no_skill",
    { en: `There is no skill or path "${word}".`, zh: `找不到技能或路径“${word}”。` },
    { hint: joinSentences({ en: "It was tried as owner/repo too.", zh: "也已按 owner/repo 尝试过。" }, wording) },
  );
}

const MAX_LISTED = 20;

function noSuchSkill(name: string, offered: readonly string[]): UsageError {
  const meant = closest(name, offered);
  const listed = offered.slice(0, MAX_LISTED).join(", ") + (offered.length > MAX_LISTED ? ", …" : "");
  return new UsageError(
    "no_skill",
    { en: `--skill: the source has no skill "${name}".`, zh: `--skill：来源中没有技能“${name}”。` },
    { hint: meant ? didYouMean(meant) : { en: `It has: ${listed}`, zh: `其中有：${listed}` } },
  );
}
