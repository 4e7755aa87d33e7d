// The tools that change skills.
import type * as v from "valibot";
import { diagnosticJson, SEVERITIES } from "../core/diagnostic.ts";
import { type Locale, translate } from "../core/locale.ts";
import { deleteFromShelf } from "../shelf/writes.ts";
import { isEntryName } from "../skill/manifest.ts";
import { clipForResult, MAX_ENTRIES, noteOf, takeFitting } from "./bounds.ts";
import { type CheckedWrite, editFile, moveAndCheck, saveFile } from "./save.ts";
import { INPUTS, OUTPUTS } from "./schemas.ts";
import { shelfTool, WRITES } from "./shelf-tool.ts";
import { ENTRY_DELETED } from "./warnings.ts";

const ADVICE_BYTES = 10_000;

/** The warning is the first key, since a model that reads `changed: true` may read no further. */
function resultOf(checked: CheckedWrite, locale: Locale): v.InferOutput<typeof OUTPUTS.save> {
  const { diagnostics: all, written, isPartial, warning } = checked;
  const errorsFirst = SEVERITIES.flatMap((severity) => all.filter((found) => found.severity === severity));
  const worded = errorsFirst.slice(0, MAX_ENTRIES).map((found) => diagnosticJson(found, locale));
  const diagnostics = takeFitting(
    worded.map(({ message, hint, ...rest }) => ({
      ...rest,
      message: clipForResult(message),
      ...(hint && { hint: clipForResult(hint) }),
    })),
    ADVICE_BYTES,
  );
  const left = all.length - diagnostics.length;
  return {
    ...(warning && { warning: clipForResult(translate(warning, locale)) }),
    ...written,
    diagnostics,
    ...noteOf(
      all.some(({ rule }) => rule === "name-matches-dir") &&
        "The name is not the id. To rename the skill, call skill_move with new_id.",
      left > 0 && `${left} more findings were left out. Mend these and save again to see them.`,
      isPartial && "The skill has many files, so only this one was checked. A save of SKILL.md checks them all.",
    ),
  };
}

export const edit = shelfTool({
  name: "skill_edit",
  title: "Replace a passage of a skill",
  description: "Replaces one passage of a file. Prefer it to skill_save. Heed any warning in the result.",
  input: INPUTS.edit,
  output: OUTPUTS.save,
  annotations: { ...WRITES, idempotentHint: false },
  run: ({ shelf, locale, author }, input) => resultOf(editFile(shelf, { ...input, author }), locale),
});

export const save = shelfTool({
  name: "skill_save",
  title: "Save a file of a skill",
  description: "Writes one whole file. A new skill starts with a SKILL.md whose frontmatter has name and description.",
  input: INPUTS.save,
  output: OUTPUTS.save,
  annotations: WRITES,
  run: ({ shelf, locale, author }, input) => resultOf(saveFile(shelf, { ...input, author }), locale),
});

export const move = shelfTool({
  name: "skill_move",
  title: "Move a file or rename a skill",
  description: "Moves a file (path, new_path) or renames the skill (new_id).",
  input: INPUTS.move,
  output: OUTPUTS.save,
  annotations: WRITES,
  run: ({ shelf, locale, author }, input) => resultOf(moveAndCheck(shelf, { ...input, author }), locale),
});

export const remove = shelfTool({
  name: "skill_delete",
  title: "Delete a skill or a file",
  description: "Deletes one file or, with no path, the whole skill.",
  input: INPUTS.delete,
  output: OUTPUTS.delete,
  annotations: WRITES,
  run({ shelf, locale, author }, input) {
    const written = deleteFromShelf(shelf, { ...input, author });
    return { ...(isEntryName(input.path ?? "") && { warning: translate(ENTRY_DELETED, locale) }), ...written };
  },
});
