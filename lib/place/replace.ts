// The plan that treats a skill's folder as one thing, so that an agent never reads half of two versions.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Files } from "../core/files.ts";
import { copyEntry } from "./copy.ts";
import type { Lock } from "./lock.ts";
import { applyMoves, type Draft, draftFolder, keepCopy, type Writer } from "./moves.ts";
import { inodeOf, type Receipt } from "./receipt.ts";
import { stateError } from "./refusals.ts";
import { type FolderState, isUsers } from "./state.ts";

export interface Replacement {
  /** Of the folder. */
  readonly lock: Lock;
  readonly receipt: Receipt | undefined;
  readonly state: FolderState;
  /** Saves a copy even of a folder that skillz wrote. */
  readonly alwaysSave?: boolean | undefined;
  /** Paths in the folder that go on into the new one as they are. */
  readonly carried?: readonly string[] | undefined;
}

/**
 * Puts `files` in the place of every folder or, with no files, removes every one. A failure puts all of them back.
 * `record` goes into each receipt.
 */
export function replaceFolders(
  writer: Writer,
  replacements: readonly Replacement[],
  files?: Files,
  record: Partial<Receipt> = {},
): void {
  const { keepIn } = writer;
  const contested = replacements.find(({ state }) => isUsers(state));
  if (contested && keepIn === undefined) throw stateError(contested.lock.root, contested.state);
  const drafts = replacements.map((replacement) => files && draftReplacement(replacement, files));
  const moves = replacements.map(({ lock, receipt, state, alwaysSave }, index) => {
    const needsCopy = keepIn !== undefined && (alwaysSave || isUsers(state)) && state.kind !== "link";
    return {
      lock,
      path: "",
      draft: drafts[index],
      ours: state.kind === "ours" ? (receipt?.files ?? []) : [],
      copy: needsCopy ? keepCopy(writer, lock.root, lock.root, keepIn) : undefined,
    };
  });
  const receipts = replacements.map(({ lock, receipt, state }, index) => {
    const draft = drafts[index];
    if (!draft) return { folder: lock.root, receipt: undefined };
    // Into an empty place, the files alone show after a kill whether the folder arrived.
    const isPlain = state.kind === "nothing" && !receipt && record.merged === undefined;
    const arriving = !isPlain && (record.pin ?? receipt?.pin) ? inodeOf(draft.path) : undefined;
    return { folder: lock.root, receipt: { files: [...draft.files], archive: receipt?.archive, ...record, arriving } };
  });
  applyMoves(writer, moves, receipts);
}

function draftReplacement({ lock, carried = [] }: Replacement, files: Files): Draft {
  const draft = draftFolder(lock, files);
  for (const path of carried) {
    mkdirSync(dirname(join(draft.path, path)), { recursive: true });
    copyEntry(Buffer.from(join(lock.root, path)), Buffer.from(join(draft.path, path)));
  }
  return draft;
}
