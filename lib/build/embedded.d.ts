/** Made at compile time: runtime/ and testing/, each as one JavaScript module. */
declare module "skillz:runtime" {
  export const MODULES: Readonly<Record<string, string>>;
}

/** Made at compile time: the declarations that editors and the type check need, by their path under a type root. */
declare module "skillz:types" {
  export const TYPES_DIGEST: string;
  export function typeFiles(): Promise<Readonly<Record<string, string>>>;
}
