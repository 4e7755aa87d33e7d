import type { Shelf } from "../shelf/shelf.ts";
import { diff, history, restore } from "./history-tools.ts";
import { get, list, load, search } from "./read-tools.ts";
import type { ShelfTool } from "./shelf-tool.ts";
import { edit, move, remove, save } from "./write-tools.ts";

/** Their definitions are sent with every request of every conversation. A test holds the total that docs/mcp.md states. */
const SKILL_TOOLS: readonly ShelfTool[] = [list, search, load, get, edit, save, move, remove, history, diff, restore];

/** The tools that can work on this shelf. */
export function toolsFor(
  shelf: Shelf,
  { readOnly = false }: { readonly readOnly?: boolean | undefined } = {},
): ShelfTool[] {
  return SKILL_TOOLS.filter(
    (tool) => (shelf.history || !tool.needsHistory) && (!readOnly || tool.annotations.readOnlyHint),
  );
}
