// From remote addresses to skills that are ready to be installed.
import { posix } from "node:path";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import type { HostId } from "../hosts/table.ts";
import { lintEssentials } from "../lint/lint.ts";
import type { RemoteAddress } from "../remote/address.ts";
import { submoduleNote } from "../remote/git-source.ts";
import type { Remotes } from "../remote/remotes.ts";
import type { FetchedSkill, OfferedSkill, RemoteSource } from "../remote/source.ts";
import { stage } from "../skill/stage.ts";
import { DEFAULT_LINT_SETTINGS } from "../source/lint-settings.ts";
import type { SkippedSkill } from "../source/targets.ts";
import { type Candidate, isUsable, type PreparedSkill } from "./sources.ts";

export interface RemoteChoice {
  readonly hosts: readonly HostId[];
  /** The names or paths of `--skill`. None means all, or what `choose` gives. */
  readonly skills: readonly string[];
  /** Asks which of a source's several skills are wanted. */
  readonly choose?:
    | ((source: string, offered: readonly OfferedSkill[]) => Promise<readonly OfferedSkill[]>)
    | undefined;
}

export interface RemoteCandidates {
  readonly candidates: readonly Candidate[];
  /** The names of all the source's skills, chosen or not. */
  readonly offered: readonly string[];
  readonly skipped: readonly SkippedSkill[];
  readonly notes: readonly Message[];
}

export async function findRemoteCandidates(
  address: RemoteAddress,
  { hosts, skills: wanted, choose }: RemoteChoice,
  remotes: Remotes,
): Promise<RemoteCandidates> {
  const source = await remotes.open(address);
  const { skills, skipped, submodules } = await source.readOffer();
  const notes = submodules.map(submoduleNote);
  // A path also reaches a skill that the search passed over.
  const byPath = skipped.filter(({ path }) => wanted.includes(path));
  if (skills.length + byPath.length === 0) {
    const wording = { en: `No skill found in ${source.url}.`, zh: `在 ${source.url} 中没有找到技能。` };
    throw new UsageError("no_skill", wording, { hint: notes[0] });
  }
  const isWanted = ({ name, path }: OfferedSkill): boolean =>
    wanted.includes(name) || wanted.includes(path) || isFolderWanted(path);
  const isFolderWanted = (path: string): boolean =>
    wanted.includes(posix.basename(path)) && !skills.some(({ name }) => name === posix.basename(path));
  const chosen =
    wanted.length > 0
      ? [...skills.filter(isWanted), ...byPath.map(({ path }) => ({ name: posix.basename(path), path }))]
      : choose && skills.length > 1
        ? await choose(source.url, skills)
        : skills;
  const open = await source.fetchSkills(chosen.map(({ path }) => path));
  return {
    candidates: chosen.map(({ name, path }) => ({
      readNames: () => [name, path, posix.basename(path)],
      prepare: () => prepareRemote(source, { name, path }, open, hosts),
    })),
    offered: skills.map(({ name }) => name),
    // That a published skill has a source, or a copy for the repository's own agents, is no news.
    skipped: wanted.length > 0 ? [] : skipped.filter(({ reason }) => reason !== "copy"),
    // Those inside a skill are named with that skill.
    notes: notes.filter(
      (_, index) => !skills.some(({ path }) => path === "." || submodules[index]?.startsWith(`${path}/`)),
    ),
  };
}

export async function prepareRemote(
  { url, ref, commit }: RemoteSource,
  { name, path }: Pick<OfferedSkill, "name" | "path">,
  open: (path: string) => Promise<FetchedSkill>,
  hosts: readonly HostId[],
): Promise<PreparedSkill> {
  const origin = { kind: "remote", source: url, path, ref, commit } as const;
  try {
    const { skill, notes } = await open(path);
    const { staged, problems } = stage(skill);
    const isLoaded = !staged || isUsable(skill, hosts);
    // The reason that no host loads it is in its frontmatter.
    const diagnostics = isLoaded ? problems : lintEssentials(skill, DEFAULT_LINT_SETTINGS);
    return {
      origin,
      name: skill.name,
      leftOut: skill.leftOut,
      staged: isLoaded ? staged : undefined,
      diagnostics,
      notes,
    };
  } catch (error) {
    return { origin, name, leftOut: [], staged: undefined, diagnostics: [], error: naming(name, toSkillzError(error)) };
  }
}

/** Of a source's many skills, says which one has too much, or a file that cannot be written. */
function naming(name: string, error: SkillzError): SkillzError {
  const { code, wording } = error;
  if (code !== "limit_exceeded" && code !== "invalid_path") return error;
  const fact = { en: `${name} cannot be installed.`, zh: `无法安装 ${name}。` };
  return new SkillzError(code, joinSentences(fact, wording), { cause: error });
}
