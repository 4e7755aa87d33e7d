import type { AnyNode } from "acorn";
import { isStandIn, packageOf } from "../sources.ts";
import type { Callers } from "./callers.ts";
import { ANY_VERSION, type Hazard, type Probe } from "./hazard.ts";
import type { Site } from "./site.ts";
import { isBunOnly, isOfBrowsers, lastPartOf } from "./surface.ts";

export interface Judgement {
  readonly hazard: Hazard;
  /** Where to show it. */
  readonly offset: number;
  /** It will fail, or it may. */
  readonly severity: "error" | "warn";
}

type Gravity = Judgement["severity"] | undefined;

export interface Evidence {
  readonly probes: readonly Probe[];
  fileAt(offset: number): string;
  callers(): Callers;
}

/**
 * The author's own code is all meant to run, so there a hazard fails the build unless it is guarded. A dependency
 * holds much that never runs, so there it fails the build only where it is sure to be reached.
 */
export function judge(hazards: readonly Hazard[], { probes, fileAt, callers }: Evidence): Judgement[] {
  const ownerAt = (offset: number): string | undefined => packageOf(fileAt(offset));
  const probed = new Set(probes.map(({ name, offset }) => `${ownerAt(offset)}\0${name}`));

  function isProbed({ kind, name }: Hazard, { offset }: Site): boolean {
    if (kind === "native" || kind === "computed-import") return false;
    const tests = isBunOnly(name) ? [name, "Bun", ".Bun"] : [name, `.${lastPartOf(name)}`, ANY_VERSION];
    return tests.some((test) => probed.has(`${ownerAt(offset)}\0${test}`));
  }

  function inOwnCode(hazard: Hazard, site: Site): Gravity {
    if (isProbed(hazard, site) && (site.conditional || site.deferred)) return site.conditional ? undefined : "warn";
    const isOptionalLoad = site.caught === "closely" && (hazard.kind === "module" || hazard.kind === "native");
    return isOptionalLoad ? "warn" : "error";
  }

  function inDependency(hazard: Hazard, site: Site, seen: Set<AnyNode>): Gravity {
    if (isProbed(hazard, site) && (site.conditional || site.deferred)) return undefined;
    if (site.caught) return hazard.kind === "api" || hazard.kind === "undeclared" ? undefined : "warn";
    // A package does not go without its addon just because it loads it late.
    if (hazard.kind === "native" && site.deferred) return "error";
    if (site.conditional) return "warn";
    if (!site.holder) return "error";
    if (seen.has(site.holder)) return undefined;
    seen.add(site.holder);
    const outcomes = callers()
      .of(site.holder)
      .map((caller) => gravityAt(hazard, caller, seen));
    if (outcomes.includes("error")) return "error";
    return outcomes.length === 0 || outcomes.includes("warn") ? "warn" : undefined;
  }

  function gravityAt(hazard: Hazard, site: Site, seen: Set<AnyNode>): Gravity {
    if (hazard.kind === "syntax" || hazard.kind === "export") return "error";
    return ownerAt(site.offset) === undefined ? inOwnCode(hazard, site) : inDependency(hazard, site, seen);
  }

  return hazards.flatMap((hazard) => {
    const { holder, offset } = hazard.site;
    // A stand-in has no source to show: the hazard is in whatever loads it.
    const sites = holder && isStandIn(fileAt(offset)) ? callers().of(holder) : [hazard.site];
    return sites.flatMap((site) => {
      const severity = gravityAt(hazard, site, new Set());
      const isNoise = severity === "warn" && isOfBrowsers(hazard.name) && ownerAt(site.offset) !== undefined;
      return severity && !isNoise ? [{ hazard, offset: site.offset, severity }] : [];
    });
  });
}
