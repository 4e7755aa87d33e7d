import type { Rule } from "./rule.ts";
import { bom } from "./rules/bom.ts";
import { compatibilityLength } from "./rules/compatibility-length.ts";
import { descriptionCut } from "./rules/description-cut.ts";
import { descriptionLength } from "./rules/description-length.ts";
import { descriptionMissing } from "./rules/description-missing.ts";
import { descriptionNegative } from "./rules/description-negative.ts";
import { descriptionTooLong } from "./rules/description-too-long.ts";
import { descriptionTrigger } from "./rules/description-trigger.ts";
import { encoding } from "./rules/encoding.ts";
import { entryName } from "./rules/entry-name.ts";
import { frontmatterDuplicateKey } from "./rules/frontmatter-duplicate-key.ts";
import { frontmatterFence } from "./rules/frontmatter-fence.ts";
import { frontmatterHostKey } from "./rules/frontmatter-host-key.ts";
import { frontmatterType } from "./rules/frontmatter-type.ts";
import { frontmatterUnknownKey } from "./rules/frontmatter-unknown-key.ts";
import { frontmatterYaml } from "./rules/frontmatter-yaml.ts";
import { hostDrops } from "./rules/host-drops.ts";
import { nameInvalid } from "./rules/name-invalid.ts";
import { nameMatchesDir } from "./rules/name-matches-dir.ts";
import { nameMissing } from "./rules/name-missing.ts";

/** The rules about the entry file and its frontmatter. `hostDrops` stays last. */
export const MANIFEST_RULES: readonly Rule[] = [
  entryName,
  encoding,
  bom,
  frontmatterFence,
  frontmatterYaml,
  frontmatterDuplicateKey,
  frontmatterType,
  frontmatterUnknownKey,
  frontmatterHostKey,
  nameMissing,
  nameInvalid,
  nameMatchesDir,
  descriptionMissing,
  descriptionTooLong,
  descriptionCut,
  descriptionLength,
  descriptionTrigger,
  descriptionNegative,
  compatibilityLength,
  hostDrops,
];

export const ABOUT_MANIFEST: ReadonlySet<string> = new Set(MANIFEST_RULES.map(({ id }) => id));
