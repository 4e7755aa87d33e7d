import type { Message } from "../../core/locale.ts";

/** What a command may touch, beside the system's own programs. All paths are absolute. */
export interface SandboxPolicy {
  /** Kept out of sight even where they lie among the system's folders, as /usr/src/app does. */
  readonly hidden: readonly string[];
  readonly readable: readonly string[];
  /** Links that have to stay links. Their targets are among the readable. */
  readonly links: readonly string[];
  readonly writable: readonly string[];
  readonly cwd: string;
  /** The size of each temporary folder that lies in memory. */
  readonly memoryFolderBytes?: number | undefined;
  /** The one port of 127.0.0.1 that a command may reach. */
  readonly port?: number | undefined;
}

/** One platform's way to hold a command to a policy. */
export interface Confinement {
  readonly program: string;
  /** Whether a command gets a loopback of its own, and so cannot reach `port` without a relay. */
  readonly ownLoopback: boolean;
  /** Whether the copy at `path` takes `memoryFolderBytes`. */
  limitsFolders?(path: string): Promise<boolean>;
  /** Shell scripts, by name, that stand in for programs which would not work under it. */
  readonly standIns?: Readonly<Record<string, string>>;
  /** What goes between the program and the command. */
  arguments(policy: SandboxPolicy): string[];
  /** The way out, where the program is missing and where it cannot start. */
  readonly install: Message;
  readonly repair: Message;
}
