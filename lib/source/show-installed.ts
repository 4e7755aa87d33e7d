// One installed skill, or one of its files.
import { basename, dirname, join } from "node:path";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import { quoteShell } from "../core/escape.ts";
import type { Files } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { isEntryName } from "../skill/manifest.ts";
import { withoutPrivateKeys } from "../skill/private-keys.ts";
import { type AvailableOptions, findAvailable, type Unavailable } from "./installed.ts";
import { installedOpener } from "./open-installed.ts";
import { normalizeResourcePath, noSuchResource, resolveInsideSkill } from "./resource-path.ts";
import { locatedMessage } from "./root-problems.ts";
import type { RootedSkill } from "./roots.ts";

export interface ShownSkill {
  readonly skill: RootedSkill;
  /** The files that ship, but for SKILL.md. */
  readonly resources: readonly string[];
  /** The one that was asked for, by the path as it was typed. */
  readonly file: { readonly path: string; readonly bytes: Uint8Array } | undefined;
  readonly unavailable: Unavailable;
}

export async function showInstalled(
  name: string,
  options: AvailableOptions & { readonly file?: string | undefined },
): Promise<ShownSkill> {
  const { skills, unavailable } = await findAvailable({ ...options, withPlugins: true });
  const skill = skills.find((found) => found.name === name) ?? skills.find((found) => found.frontmatter.name === name);
  if (!skill) {
    const wording = { en: `There is no skill named "${name}".`, zh: `没有名为“${name}”的技能。` };
    const hint = explainRefusal(name, unavailable) ?? (await explainElsewhere(name, options)) ?? suggest(name, skills);
    throw new UsageError("no_skill", wording, { hint });
  }
  const { files, problems } = withoutPrivateKeys(installedOpener()(skill));
  const ownProblems = problems.map((problem) => ({ ...problem, file: join(skill.path, problem.file) }));
  const leak = ownProblems.find(({ rule, file }) => rule === "private-key" && file === skill.entryPath);
  if (leak) throw new SkillzError("invalid_skill", locatedMessage(leak), { hint: leak.hint });
  return {
    skill,
    resources: [...files.keys()].filter((path) => !isEntryName(path)),
    file: options.file === undefined ? undefined : { path: options.file, bytes: readFile(skill, files, options.file) },
    unavailable: { ...unavailable, problems: [...unavailable.problems, ...ownProblems] },
  };
}

function explainRefusal(name: string, { problems, dropped }: Unavailable): Message | undefined {
  const drop = dropped.find(({ skill }) => skill.name === name);
  if (drop)
    return { en: `${drop.host} drops it: ${drop.reason.en}.`, zh: `${drop.host} 不会加载它：${drop.reason.zh}。` };
  const problem = problems.find(({ file }) => basename(dirname(file)) === name && isEntryName(basename(file)));
  return problem && locatedMessage(problem);
}

/** For a skill that `list` shows, and that this host does not read or has turned off. */
async function explainElsewhere(name: string, options: AvailableOptions): Promise<Message | undefined> {
  if (options.roots) return undefined;
  const { listInstalled } = await import("./list-installed.ts");
  const listed = listInstalled({ ...options, hosts: [] }).skills.find((skill) => skill.name === name);
  if (!listed) return undefined;
  const [path, command] = [relativePosix(options.cwd, listed.first.path), `skillz status ${quoteShell(name)}`];
  const who = options.host
    ? { en: `${options.host} does not use`, zh: `${options.host} 不会使用` }
    : { en: "no host uses", zh: "没有宿主会使用" };
  return {
    en: `It is in ${path}, which ${who.en}. ${command} says why.`,
    zh: `它位于 ${path}，但${who.zh}它。可运行 ${command} 查看原因。`,
  };
}

function suggest(name: string, skills: readonly RootedSkill[]): Message {
  const meant = closest(
    name,
    skills.map((skill) => skill.name),
  );
  return meant ? didYouMean(meant) : { en: "See skillz list.", zh: "请查看 skillz list。" };
}

function readFile({ name, path: folder }: RootedSkill, files: Files, typed: string): Uint8Array {
  try {
    const file = files.get(normalizeResourcePath(typed)) ?? files.get(resolveInsideSkill(folder, typed));
    if (!file) throw noSuchResource(name, files, typed);
    return file.read();
  } catch (thrown) {
    const { code, wording, hint } = toSkillzError(thrown);
    const listing = `skillz show ${quoteShell(name)}`;
    throw new SkillzError(code, wording, {
      hint: hint ?? { en: `${listing} lists its files.`, zh: `${listing} 可列出它的文件。` },
    });
  }
}
