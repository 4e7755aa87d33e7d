import type { Message } from "../lib/core/locale.ts";
import type { Context } from "./cli/command.ts";

export { AT_FLAG, withStore } from "./flags/store.ts";

/** Says what a write did: as JSON, as a line, or under --quiet not at all. */
export function confirm({ json, quiet, terminal }: Context, document: object, line: Message): true {
  if (json) terminal.json(document);
  else if (!quiet) terminal.print(line);
  return true;
}
