// What a process and all below it use, as Linux's /proc tells it. Elsewhere it counts as nothing.
import { readdirSync, readFileSync } from "node:fs";

export interface TreeLimits {
  readonly memoryBytes: number;
  readonly processes: number;
}

/** The limit that the tree is over, if any. Mapped files do not count, since the kernel can drop them. */
export function exceededLimit(root: number, limits: TreeLimits): "memory" | "processes" | undefined {
  const tree = [root];
  let bytes = 0;
  for (const pid of tree) {
    try {
      const status = readFileSync(`/proc/${pid}/status`, "latin1");
      for (const [, size] of status.matchAll(/^(?:RssAnon|VmSwap):\s*(\d+) kB/gm)) bytes += Number(size) * 1024;
      for (const thread of readdirSync(`/proc/${pid}/task`)) {
        const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "latin1").match(/\d+/g) ?? [];
        tree.push(...children.map(Number));
      }
    } catch {
      // It has just ended.
    }
    if (tree.length > limits.processes) return "processes";
    if (bytes > limits.memoryBytes) return "memory";
  }
  return undefined;
}
