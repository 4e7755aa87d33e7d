// The plan that treats a skill's folder as one thing, so that an agent never reads half of two versions.
import type { Files } from "../core/files.ts";
import type { Lock } from "./lock.ts";
import { applyMoves, draftFolder, keepCopy, type Writer } from "./moves.ts";
import type { Receipt } from "./receipt.ts";
import { stateError } from "./refusals.ts";
import { type FolderState, isUsers } from "./state.ts";

export interface Replacement {
  /** Of the folder. */
  readonly lock: Lock;
  readonly receipt: Receipt | undefined;
  readonly state: FolderState;
}

/** Puts `files` in the place of every folder or, with no files, removes every one. A failure puts all of them back. */
export function replaceFolders(writer: Writer, replacements: readonly Replacement[], files?: Files): void {
  const { keepIn } = writer;
  const contested = replacements.find(({ state }) => isUsers(state));
  if (contested && keepIn === undefined) throw stateError(contested.lock.root, contested.state);
  const drafts = replacements.map(({ lock }) => files && draftFolder(lock, files));
  const moves = replacements.map(({ lock, receipt, state }, index) => {
    const needsCopy = keepIn !== undefined && isUsers(state) && state.kind !== "link";
    return {
      lock,
      path: "",
      draft: drafts[index],
      ours: state.kind === "ours" ? (receipt?.files ?? []) : [],
      copy: needsCopy ? keepCopy(writer, lock.root, lock.root, keepIn) : undefined,
    };
  });
  const receipts = replacements.map(({ lock, receipt }, index) => {
    const draft = drafts[index];
    return { folder: lock.root, receipt: draft && { files: [...draft.files], archive: receipt?.archive } };
  });
  applyMoves(writer, moves, receipts);
}
