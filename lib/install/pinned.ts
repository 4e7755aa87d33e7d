// Puts one version of a remote skill in place, with the user's edits carried over.
import { join } from "node:path";
import { isFile, resolveRealPath } from "../core/disk.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { type Files, filesOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { type AnyHostId, isModelledHost } from "../hosts/folders.ts";
import { digestOfFiles, type Pin, shortVersion } from "../place/pin.ts";
import { readCurrentReceipt } from "../place/receipt.ts";
import { readFolderState } from "../place/state.ts";
import { unlessMoved } from "../place/system.ts";
import { sourceIdentity } from "../remote/address.ts";
import type { Remotes } from "../remote/remotes.ts";
import { skillOf } from "../skill/skill.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";
import { installSkill, type Placement, type PlacementRequest, toPlacementOptions } from "./install.ts";

export const hasSameSource = (a: Pick<Pin, "source">, b: Pick<Pin, "source">): boolean =>
  sourceIdentity(a.source) === sourceIdentity(b.source);

/** The pinned version from an installed copy that still has its bytes, which spares a fetch. */
export function readPinnedCopy(name: string, destinations: readonly string[], pin: Pin): StagedSkill | undefined {
  for (const destination of destinations) {
    const staged = unlessMoved(() => readIfPinned(join(resolveRealPath(destination), name), name, pin));
    if (staged) return staged;
  }
  return undefined;
}

function readIfPinned(folder: string, folderName: string, { digest }: Pin): StagedSkill | undefined {
  const receipt = readCurrentReceipt(folder);
  if (receipt?.pin?.digest !== digest || !receipt.files.every(({ path }) => isFile(join(folder, path))))
    return undefined;
  const files = filesOf(
    receipt.files.map(({ path, executable }) => [path, { ...diskFile(join(folder, path)), executable }]),
  );
  const { staged } = stage(skillOf(files, { folderName }));
  return staged && digestOfFiles(staged.files) === digest ? staged : undefined;
}

export interface PinnedPlacement {
  readonly staged: StagedSkill;
  readonly pin: Pin;
  readonly destinations: readonly string[];
  readonly hosts: readonly AnyHostId[];
  /** What the command is for. All but `install` follow a skill to another folder of its source. */
  readonly purpose: "install" | "restore" | "update";
}

export async function placePinned(
  { staged, pin, destinations, hosts, purpose }: PinnedPlacement,
  request: PlacementRequest,
  remotes: Remotes,
): Promise<Placement[]> {
  const { name, files } = staged;
  const isSameSkill = (other: Pin): boolean =>
    hasSameSource(other, pin) && (purpose !== "install" || other.path === pin.path);
  // Fetched before the folders are locked. A copy that is first edited after this has no base here, and is refused.
  const bases = new Map<string, Files>();
  for (const destination of request.force ? [] : destinations) {
    const folder = join(resolveRealPath(destination), name);
    const receipt = unlessMoved(() => readCurrentReceipt(folder));
    const base = receipt?.pin;
    if (!base || !isSameSkill(base) || bases.has(base.digest)) continue;
    const state = unlessMoved(() => readFolderState(folder, receipt).kind);
    if (state === "ours") continue;
    const known = base.digest === pin.digest ? staged : readPinnedCopy(name, destinations, base);
    try {
      bases.set(base.digest, (known ?? (await remotes.pinnedOpener([base])(base)).staged).files);
    } catch (error) {
      if (state === "edited") throw noBase(name, base, toSkillzError(error));
    }
  }
  const merging = bases.size > 0 ? await import("./local-edits.ts") : undefined;
  const versions = { name, files, pin, hosts: hosts.filter(isModelledHost), bases, acceptsEdits: purpose === "update" };
  if (!request.dryRun) remotes.remember(pin, staged);
  try {
    return installSkill(staged, destinations, {
      ...toPlacementOptions(request),
      pin,
      isSameSkill,
      findEdits: (folders) => merging?.mergeLocalEdits(folders, versions),
    });
  } catch (thrown) {
    const { code, wording } = toSkillzError(thrown);
    if (code === "destination_foreign" && purpose === "update")
      throw new SkillzError(code, wording, { hint: noReceiptHint(request.global) });
    if (code !== "destination_edited" || purpose === "update" || !bases.has(pin.digest)) throw thrown;
    throw new SkillzError(code, wording, { hint: EDITED_HINT });
  }
}

const EDITED_HINT: Message = {
  en: "Your edits stay, and skillz update keeps them too. For the pinned version, pass --force, which first saves a copy.",
  zh: "这些改动保持不变，skillz update 也会保留它们。如需锁定的版本，请使用 --force（会先保存一份副本）。",
};

/** Where the folders are committed and their receipts are not, a clone has the locked files and no receipt. */
function noReceiptHint(global: boolean): Message {
  const install = global ? "skillz install --global" : "skillz install";
  return {
    en: `If it is the locked version, as in a fresh clone, run ${install} and then update again. Otherwise pass --force, which first saves a copy of it.`,
    zh: `如果它就是锁定的版本（例如刚克隆的仓库），请先运行 ${install}，再重新更新；否则请使用 --force（会先保存一份副本）。`,
  };
}

function noBase(name: string, base: Pin, cause: SkillzError): SkillzError {
  if (cause.code === "interrupted") return cause;
  const version = shortVersion(base);
  const wording = {
    en: `The local edits to ${name} cannot be merged: ${version}, on which they were made, is not available.`,
    zh: `${name} 有本地改动，但无法取得这些改动所基于的版本 ${version}，因此不能合并。`,
  };
  const hint = {
    en: "Pass --force, which saves a copy and drops the edits.",
    zh: "可使用 --force，它会先保存副本，再放弃本地改动。",
  };
  return new SkillzError("destination_edited", joinSentences(wording, cause.wording), { hint, cause });
}
