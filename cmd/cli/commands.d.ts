/** Made at compile time from the files in cmd/commands/. A name of two words, `store save`, is a file in a folder. */
declare module "skillz:commands" {
  export const COMMANDS: ReadonlyMap<string, () => Promise<{ default: import("./command.ts").Command }>>;
}
