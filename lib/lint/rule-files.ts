// Written by `npm run docs`.
import { bodyLineLimit } from "./rules/body-line-limit.ts";
import { bodyLineSoft } from "./rules/body-line-soft.ts";
import { bodyTokens } from "./rules/body-tokens.ts";
import { bom } from "./rules/bom.ts";
import { catalogBudget } from "./rules/catalog-budget.ts";
import { claudeArguments } from "./rules/claude-arguments.ts";
import { claudeCommand } from "./rules/claude-command.ts";
import { commandAuthorPath } from "./rules/command-author-path.ts";
import { commandFixedPlace } from "./rules/command-fixed-place.ts";
import { commandFlag } from "./rules/command-flag.ts";
import { commandForm } from "./rules/command-form.ts";
import { commandTarget } from "./rules/command-target.ts";
import { commandVariable } from "./rules/command-variable.ts";
import { compatibilityLength } from "./rules/compatibility-length.ts";
import { descriptionCut } from "./rules/description-cut.ts";
import { descriptionLength } from "./rules/description-length.ts";
import { descriptionMissing } from "./rules/description-missing.ts";
import { descriptionNegative } from "./rules/description-negative.ts";
import { descriptionPlaceholder } from "./rules/description-placeholder.ts";
import { descriptionSimilar } from "./rules/description-similar.ts";
import { descriptionTooLong } from "./rules/description-too-long.ts";
import { descriptionTrigger } from "./rules/description-trigger.ts";
import { encoding } from "./rules/encoding.ts";
import { entryName } from "./rules/entry-name.ts";
import { fenceUnclosed } from "./rules/fence-unclosed.ts";
import { fileDamaged } from "./rules/file-damaged.ts";
import { frontmatterAgent } from "./rules/frontmatter-agent.ts";
import { frontmatterDuplicateKey } from "./rules/frontmatter-duplicate-key.ts";
import { frontmatterFence } from "./rules/frontmatter-fence.ts";
import { frontmatterHostKey } from "./rules/frontmatter-host-key.ts";
import { frontmatterNoEffect } from "./rules/frontmatter-no-effect.ts";
import { frontmatterTools } from "./rules/frontmatter-tools.ts";
import { frontmatterType } from "./rules/frontmatter-type.ts";
import { frontmatterUnknownKey } from "./rules/frontmatter-unknown-key.ts";
import { frontmatterValue } from "./rules/frontmatter-value.ts";
import { frontmatterYaml } from "./rules/frontmatter-yaml.ts";
import { hookInvalid } from "./rules/hook-invalid.ts";
import { hookScript } from "./rules/hook-script.ts";
import { hostDrops } from "./rules/host-drops.ts";
import { mergeConflict } from "./rules/merge-conflict.ts";
import { nameDuplicate } from "./rules/name-duplicate.ts";
import { nameInvalid } from "./rules/name-invalid.ts";
import { nameMatchesDir } from "./rules/name-matches-dir.ts";
import { nameMissing } from "./rules/name-missing.ts";
import { openaiYaml } from "./rules/openai-yaml.ts";
import { pluginField } from "./rules/plugin-field.ts";
import { pluginFrontmatter } from "./rules/plugin-frontmatter.ts";
import { pluginJson } from "./rules/plugin-json.ts";
import { pluginLayout } from "./rules/plugin-layout.ts";
import { pluginName } from "./rules/plugin-name.ts";
import { pluginPath } from "./rules/plugin-path.ts";
import { pluginSkillMissing } from "./rules/plugin-skill-missing.ts";
import { pluginSkillUnlisted } from "./rules/plugin-skill-unlisted.ts";
import { pluginVersion } from "./rules/plugin-version.ts";
import { pythonImportOutside } from "./rules/python-import-outside.ts";
import { pythonImportUndeclared } from "./rules/python-import-undeclared.ts";
import { pythonMetadata } from "./rules/python-metadata.ts";
import { pythonStart } from "./rules/python-start.ts";
import { refAnchor } from "./rules/ref-anchor.ts";
import { refCase } from "./rules/ref-case.ts";
import { refDepth } from "./rules/ref-depth.ts";
import { refMissing } from "./rules/ref-missing.ts";
import { refNotShipped } from "./rules/ref-not-shipped.ts";
import { refRelative } from "./rules/ref-relative.ts";
import { riskCredential } from "./rules/risk-credential.ts";
import { riskDestructive } from "./rules/risk-destructive.ts";
import { riskDownloadRun } from "./rules/risk-download-run.ts";
import { riskExfiltration } from "./rules/risk-exfiltration.ts";
import { riskInvisible } from "./rules/risk-invisible.ts";
import { riskOverride } from "./rules/risk-override.ts";
import { scriptEntryGuard } from "./rules/script-entry-guard.ts";
import { scriptImport } from "./rules/script-import.ts";
import { scriptInterpreter } from "./rules/script-interpreter.ts";
import { scriptLineEndings } from "./rules/script-line-endings.ts";
import { scriptNotExecutable } from "./rules/script-not-executable.ts";
import { scriptOwnFolder } from "./rules/script-own-folder.ts";
import { scriptRequire } from "./rules/script-require.ts";
import { suppressionUnknownRule } from "./rules/suppression-unknown-rule.ts";

export const RULES_WITH_A_FILE = [
  bodyLineLimit,
  bodyLineSoft,
  bodyTokens,
  bom,
  catalogBudget,
  claudeArguments,
  claudeCommand,
  commandAuthorPath,
  commandFixedPlace,
  commandFlag,
  commandForm,
  commandTarget,
  commandVariable,
  compatibilityLength,
  descriptionCut,
  descriptionLength,
  descriptionMissing,
  descriptionNegative,
  descriptionPlaceholder,
  descriptionSimilar,
  descriptionTooLong,
  descriptionTrigger,
  encoding,
  entryName,
  fenceUnclosed,
  fileDamaged,
  frontmatterAgent,
  frontmatterDuplicateKey,
  frontmatterFence,
  frontmatterHostKey,
  frontmatterNoEffect,
  frontmatterTools,
  frontmatterType,
  frontmatterUnknownKey,
  frontmatterValue,
  frontmatterYaml,
  hookInvalid,
  hookScript,
  hostDrops,
  mergeConflict,
  nameDuplicate,
  nameInvalid,
  nameMatchesDir,
  nameMissing,
  openaiYaml,
  pluginField,
  pluginFrontmatter,
  pluginJson,
  pluginLayout,
  pluginName,
  pluginPath,
  pluginSkillMissing,
  pluginSkillUnlisted,
  pluginVersion,
  pythonImportOutside,
  pythonImportUndeclared,
  pythonMetadata,
  pythonStart,
  refAnchor,
  refCase,
  refDepth,
  refMissing,
  refNotShipped,
  refRelative,
  riskCredential,
  riskDestructive,
  riskDownloadRun,
  riskExfiltration,
  riskInvisible,
  riskOverride,
  scriptEntryGuard,
  scriptImport,
  scriptInterpreter,
  scriptLineEndings,
  scriptNotExecutable,
  scriptOwnFolder,
  scriptRequire,
  suppressionUnknownRule,
];
