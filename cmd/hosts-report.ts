import type { Locale } from "../lib/core/locale.ts";
import type { HostResult } from "../lib/hosts/compare.ts";
import { hostResultsJson } from "../lib/report/hosts.ts";

export function hostsJson(
  { path, name, outcomes }: { path: string; name: string; outcomes: readonly HostResult[] },
  locale: Locale,
): object {
  return { path, name, hosts: hostResultsJson(outcomes, locale) };
}
