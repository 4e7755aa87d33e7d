import type { Message } from "../core/locale.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { createServer, type ServerOptions } from "./server.ts";
import { type Channel, serve } from "./stdio.ts";

/** Serves a shelf over a pair of streams until the client leaves. Each warning is given once. */
export function serveShelf(
  shelf: Shelf,
  { readOnly, locale, input, output, ...options }: ServerOptions & Channel,
): Promise<void> {
  // A file that is no store is refused now, where the client shows it, and not at each call.
  shelf.open("");
  const warned = new Set<string>();
  function warn(message: Message): void {
    if (!warned.has(message.en)) options.warn(message);
    warned.add(message.en);
  }
  return serve(() => createServer(shelf, { readOnly, locale, warn }), { input, output, warn });
}
