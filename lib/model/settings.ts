import * as v from "valibot";

/** The top-level keys of .skillkitrc.json that choose and drive a model. */
export const modelSettingsEntries = {
  model: v.optional(v.pipe(v.string(), v.nonEmpty())),
};
