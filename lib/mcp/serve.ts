import { toSkillzError } from "../core/errors.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { pollChanges } from "./changes.ts";
import { createServer } from "./server.ts";
import { type ServiceOptions, startService } from "./service.ts";
import { type Channel, serve } from "./stdio.ts";

/** Serves a shelf over a pair of streams until the client leaves. */
export async function serveOnStdio(
  shelf: Shelf,
  { input, output, ...options }: ServiceOptions & Channel,
): Promise<void> {
  using service = await startService(shelf, options);
  const { currentShelf, warn } = service;
  const failed = (error: unknown): void => warn(toSkillzError(error).wording);
  await serve(
    () => {
      let stopPolling: (() => void) | undefined;
      const announce = (): void => void server.server.sendResourceListChanged().catch(failed);
      const server = createServer(service, {
        onListed() {
          stopPolling ??= pollChanges(currentShelf, announce, failed);
        },
      });
      server.server.onclose = () => stopPolling?.();
      return server;
    },
    { input, output, warn },
  );
}
