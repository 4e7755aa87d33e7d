import { join } from "node:path";
import { PROJECT } from "./project.ts";

/** A command's name is its file's path: `store save` is cmd/commands/store/save.ts. */
export function listCommandFiles(): { name: string; path: string }[] {
  const folder = join(PROJECT, "cmd/commands");
  return [...new Bun.Glob("**/*.ts").scanSync(folder)]
    .sort()
    .map((file) => ({ name: file.slice(0, -".ts".length).replace(/[/\\]/g, " "), path: join(folder, file) }));
}
