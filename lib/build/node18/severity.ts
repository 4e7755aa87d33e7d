import type { AnyNode } from "acorn";
import { dependencyName, isStub } from "../sources.ts";
import type { Callers } from "./callers.ts";
import { ANY_VERSION, type FeatureTest, type Hazard } from "./hazard.ts";
import { isBrowserGlobal, isBunOnly, lastPartOf } from "./known-apis.ts";
import type { CodeSite } from "./site.ts";

export interface RatedHazard {
  readonly hazard: Hazard;
  /** Where to show it. */
  readonly offset: number;
  /** An error will fail, and a warning may. */
  readonly severity: "error" | "warn";
}

type HazardSeverity = RatedHazard["severity"] | undefined;

export interface BundleFacts {
  readonly featureTests: readonly FeatureTest[];
  fileAt(offset: number): string;
  callers(): Callers;
}

/**
 * The author's own code is all meant to run, so there a hazard fails the build unless it is guarded. A dependency
 * holds much that never runs, so there it fails the build only where it is sure to be reached.
 */
export function rateHazards(hazards: readonly Hazard[], { featureTests, fileAt, callers }: BundleFacts): RatedHazard[] {
  const ownerAt = (offset: number): string | undefined => dependencyName(fileAt(offset));
  const tested = new Set(featureTests.map(({ name, offset }) => `${ownerAt(offset)}\0${name}`));

  function isFeatureTested({ kind, name }: Hazard, { offset }: CodeSite): boolean {
    if (kind === "native" || kind === "computed-import") return false;
    const tests = isBunOnly(name) ? [name, "Bun", ".Bun"] : [name, `.${lastPartOf(name)}`, ANY_VERSION];
    return tests.some((test) => tested.has(`${ownerAt(offset)}\0${test}`));
  }

  function inOwnCode(hazard: Hazard, site: CodeSite): HazardSeverity {
    if (isFeatureTested(hazard, site) && (site.conditional || site.deferred))
      return site.conditional ? undefined : "warn";
    const isOptionalLoad = site.caught === "closely" && (hazard.kind === "module" || hazard.kind === "native");
    return isOptionalLoad ? "warn" : "error";
  }

  function inDependency(hazard: Hazard, site: CodeSite, seen: Set<AnyNode>): HazardSeverity {
    if (isFeatureTested(hazard, site) && (site.conditional || site.deferred)) return undefined;
    if (site.caught) return hazard.kind === "api" || hazard.kind === "undeclared" ? undefined : "warn";
    // A package that loads its addon inside a function still cannot work without it.
    if (hazard.kind === "native" && site.deferred) return "error";
    if (site.conditional) return "warn";
    if (!site.enclosing) return "error";
    if (seen.has(site.enclosing)) return undefined;
    seen.add(site.enclosing);
    const outcomes = callers()
      .of(site.enclosing)
      .map((caller) => severityAt(hazard, caller, seen));
    if (outcomes.includes("error")) return "error";
    return outcomes.length === 0 || outcomes.includes("warn") ? "warn" : undefined;
  }

  function severityAt(hazard: Hazard, site: CodeSite, seen: Set<AnyNode>): HazardSeverity {
    if (hazard.kind === "syntax" || hazard.kind === "export") return "error";
    return ownerAt(site.offset) === undefined ? inOwnCode(hazard, site) : inDependency(hazard, site, seen);
  }

  return hazards.flatMap((hazard) => {
    const { enclosing, offset } = hazard.site;
    // A stub has no source to show, so the hazard is reported where the stub is loaded.
    const sites = enclosing && isStub(fileAt(offset)) ? callers().of(enclosing) : [hazard.site];
    return sites.flatMap((site) => {
      const severity = severityAt(hazard, site, new Set());
      const isNoise = severity === "warn" && isBrowserGlobal(hazard.name) && ownerAt(site.offset) !== undefined;
      return severity && !isNoise ? [{ hazard, offset: site.offset, severity }] : [];
    });
  });
}
