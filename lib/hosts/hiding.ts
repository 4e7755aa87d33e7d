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
  typeof value !== "object" && /^(?:true|yes|on|1)$/i.test(String(value));

/** Whether a host that has loaded a skill leaves it out of the model's catalog, as its author asks. */
export function isHiddenIn(host: HostId, { metadata, allowImplicitInvocation }: InvocationChoices): boolean {
  const { honoursDisableModelInvocation, loader } = HOSTS[host];
  if (loader.policyFile !== undefined && allowImplicitInvocation === false) return true;
  const flag = honoursDisableModelInvocation ? metadata?.["disable-model-invocation"] : undefined;
  return flag === true || (flag !== undefined && loader.takesWordsForTrue === true && isWordForTrue(flag));
}
