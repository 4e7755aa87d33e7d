import { readlinkSync } from "node:fs";
import { lstatIfExists } from "../core/disk.ts";
import { compareFolder, type FileDifference, holdsUneditedFile } from "./changes.ts";
import type { Receipt } from "./receipt.ts";

/** What is found where a skill's folder goes. Only `nothing` and `ours` may be replaced unasked. */
export type FolderState =
  | { readonly kind: "nothing" | "ours" | "foreign" }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "edited"; readonly differences: readonly FileDifference[] };

export function readFolderState(folder: string, receipt: Receipt | undefined): FolderState {
  const stats = lstatIfExists(folder);
  if (!stats) return { kind: "nothing" };
  if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(folder) };
  if (!stats.isDirectory()) return { kind: "foreign" };
  if (compareFolder(folder, []).length === 0) return { kind: "nothing" };
  if (!receipt) return { kind: "foreign" };
  const differences = compareFolder(folder, receipt.files, holdsUneditedFile);
  return differences.length === 0 ? { kind: "ours" } : { kind: "edited", differences };
}

export const isUsers = ({ kind }: FolderState): boolean => kind !== "nothing" && kind !== "ours";
