/** Made at compile time: the text of each file in templates/, by its path there. */
declare module "skillz:templates" {
  export const TEMPLATES: Readonly<Record<string, string>>;
}
