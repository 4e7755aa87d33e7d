// Apart from the layers, so that reading a command line loads none of them.

/** In the order in which they run. */
export const LAYER_IDS = ["lint", "syntax", "types", "tests", "start", "trigger", "run"] as const;
export type LayerId = (typeof LAYER_IDS)[number];
