import type { CodeSite } from "./site.ts";

export type HazardKind =
  /** A global, a member or a method. */
  | "api"
  /** A module that is left to be loaded at run time, and will not be there. */
  | "module"
  | "computed-import"
  | "native"
  /** An assignment to a variable that nothing declares, which old CommonJS may do and a module may not. */
  | "undeclared"
  /** These two stop the whole file from loading, wherever they stand. */
  | "syntax"
  | "export";

/** Something in a bundle that fails on Node 18, if it is reached. */
export interface Hazard {
  readonly kind: HazardKind;
  readonly name: string;
  readonly site: CodeSite;
}

/** A test for something, before it is used. */
export interface FeatureTest {
  /** A dotted name, or ANY_VERSION. */
  readonly name: string;
  readonly offset: number;
}

/** Code that reads the version of Node counts as testing for everything. */
export const ANY_VERSION = "*";
