import type { LoaderTraits } from "./loader-traits.ts";
import { HOST_IDS, HOSTS, type HostId } from "./table.ts";

export const LOADERS = Object.fromEntries(HOST_IDS.map((id) => [id, HOSTS[id].loader])) as Record<HostId, LoaderTraits>;
