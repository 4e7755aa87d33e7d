import type { Message } from "../../core/locale.ts";
import type { HostId } from "../../hosts/table.ts";

export type Standing =
  | { readonly status: "loads" }
  | { readonly status: "shadowed"; readonly by: Copy }
  | { readonly status: "dropped"; readonly reason: Message };

export interface Copy {
  readonly dir: string;
  readonly realDir: string;
  readonly standings: ReadonlyMap<HostId, Standing>;
}
