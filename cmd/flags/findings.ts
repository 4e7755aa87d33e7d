// What `lint` and `check` share: whom the findings are for, which count, and which are shown.
import { UsageError } from "../../lib/core/errors.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import type { FindingOptions } from "../../lib/lint/run.ts";
import type { Context, Flags, FlagValues } from "../cli/command.ts";

export const FINDING_FLAGS = {
  strict: { description: { en: "Fail on warnings too", zh: "有警告时也算失败" } },
  since: {
    value: "REF",
    description: {
      en: "Count only findings that are new since this Git revision",
      zh: "只计入该 Git 版本之后新增的问题",
    },
  },
  accept: {
    description: {
      en: "Record today's findings in skillz.accepted.json; then only others count",
      zh: "把现有问题记入 skillz.accepted.json，此后只计入其他问题",
    },
  },
  verbose: { description: { en: "Show infos too, and leave out no row", zh: "同时显示提示，且不省略任何行" } },
  host: {
    value: "ID",
    repeatable: true,
    description: { en: "Judge for this host, in place of the configured ones", zh: "针对该宿主检查，取代配置中的宿主" },
  },
} as const satisfies Flags;

export function excludeEachOther(one: string, other: string): UsageError {
  return new UsageError("bad_usage", {
    en: `${one} and ${other} exclude each other.`,
    zh: `${one} 和 ${other} 不能同时使用。`,
  });
}

export function findingOptions(
  { cwd, env }: Context,
  { strict, since, accept, verbose, host }: FlagValues<typeof FINDING_FLAGS>,
): FindingOptions {
  if (accept && since !== undefined) throw excludeEachOther("--accept", "--since");
  return { cwd, env, strict, since, accept, verbose, hosts: parseHostIds(host) };
}
