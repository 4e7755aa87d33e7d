import type { Message } from "../core/locale.ts";
import { HOSTS, type HostId } from "./table.ts";

/** The ways in which an author keeps a skill from the model. */
export interface InvocationChoices {
  /** The whole frontmatter. */
  readonly metadata?: Readonly<Record<string, unknown>> | undefined;
  /** `policy.allow_implicit_invocation` of the host's policy file in the skill. */
  readonly allowImplicitInvocation?: boolean | undefined;
}

/** Whether some host reads this value as true. */
export const isWordForTrue = (value: unknown): boolean =>
  typeof value !== "object" && /^(?:true|yes|on|1)$/i.test(String(value).trim());

/** Whether `paths` holds a pattern that some file does not match. */
function narrowsPaths(paths: unknown): boolean {
  const patterns = [paths].flat(Infinity).flatMap((item) => (typeof item === "string" ? item.split(",") : []));
  return patterns.some((pattern) => !/^(?:\*\*)?(?:\/\*\*)?$/.test(pattern.trim()));
}

/** Why a host that has loaded a skill leaves it out of the model's catalog, as its author asks. */
export function whyHiddenIn(
  host: HostId,
  { metadata, allowImplicitInvocation }: InvocationChoices,
): Message | undefined {
  const { honoursDisableModelInvocation, loader } = HOSTS[host];
  if (loader.policyFile !== undefined && allowImplicitInvocation === false) {
    return { en: `${loader.policyFile} forbids implicit invocation`, zh: `${loader.policyFile} 禁止了隐式调用` };
  }
  const flag = honoursDisableModelInvocation ? metadata?.["disable-model-invocation"] : undefined;
  if (flag === true || (flag !== undefined && loader.takesWordsForTrue && isWordForTrue(flag))) {
    return { en: "disable-model-invocation is set", zh: "设置了 disable-model-invocation" };
  }
  if (!loader.waitsForPaths || metadata?.paths === undefined || !narrowsPaths(metadata.paths)) return undefined;
  return {
    en: "it waits until a file that matches its paths is touched",
    zh: "要等到匹配 paths 的文件被访问后才会提供",
  };
}

export const isHiddenIn = (host: HostId, choices: InvocationChoices): boolean =>
  whyHiddenIn(host, choices) !== undefined;
