// Turns the plans into one run of the writer, so that everything is published or nothing is.
import { basename, dirname, join } from "node:path";
import type { PublishedFolderPlan } from "../build/published/folder.ts";
import type { PlannedManifest } from "../build/published/manifests.ts";
import { EDITED_COPY_HINT } from "../build/published/stale.ts";
import { lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { fileOf, type SkillFile, sha256 } from "../core/files.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { readFileState } from "../place/changes.ts";
import type { Lock } from "../place/lock.ts";
import { planMerge } from "../place/merge.ts";
import { applyMoves, withWriter } from "../place/moves.ts";
import { receiptPath, type WrittenFile } from "../place/receipt.ts";
import { editedError, foreignError } from "../place/refusals.ts";
import { publishedRecordName, readPublishedRecord } from "../source/published-record.ts";

export interface PublishWrites {
  readonly root: string;
  readonly folders: readonly PublishedFolderPlan[];
  /** Those of `folders` whose source is gone. */
  readonly orphans: readonly PublishedFolderPlan[];
  readonly manifests: readonly PlannedManifest[];
  readonly site: PublishedFolderPlan | undefined;
}

/** The changes below one locked folder. */
class Changes {
  readonly files = new Map<string, SkillFile>();
  readonly ours: WrittenFile[] = [];
  readonly remove: string[] = [];
  readonly isSource = true;
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  addFolder(plan: PublishedFolderPlan, isOrphan: boolean): void {
    const { folder, newRecord } = plan;
    // The writer removes in this order, and then writes in the reverse. So the record changes last, and after a kill
    // each file is still vouched for, by the old record or by the build.
    const record = join(dirname(folder), publishedRecordName(basename(folder)));
    if (newRecord !== undefined) this.replaceOwn(record, newRecord);
    const inRoot = (path: string): string => relativePosix(this.root, join(folder, path));
    for (const [path, file] of plan.writes) this.files.set(inRoot(path), file);
    for (const file of plan.disposable) this.ours.push({ ...file, path: inRoot(file.path) });
    for (const path of plan.removals) this.remove.push(inRoot(path));
    if (isOrphan) this.replaceOwn(record, undefined);
    // The record takes over from the receipt of an earlier `build --out skills`.
    if (newRecord !== undefined && !readPublishedRecord(folder)) this.replaceOwn(receiptPath(folder), undefined);
  }

  addManifest({ path, before, text }: PlannedManifest): void {
    // One manifest is often a link to another. The file behind it is edited, and the link stays.
    const real = resolveRealPath(join(this.root, path));
    const place = isWithin(this.root, real) ? relativePosix(this.root, real) : path;
    this.files.set(place, fileOf(text, readFileState(this.root, place)?.executable));
    // As it was when the edit was worked out, so that a save since then is not lost.
    const digest = before && sha256((before.hasBom ? "\uFEFF" : "") + before.text);
    if (digest) this.ours.push({ path: place, sha256: digest, executable: false });
  }

  private replaceOwn(file: string, text: string | undefined): void {
    const path = relativePosix(this.root, file);
    const state = readFileState(this.root, path);
    if (state) this.ours.push(state);
    if (text !== undefined) this.files.set(path, fileOf(text));
    else if (state) this.remove.push(path);
  }
}

/** Without `keepIn`, it refuses to undo anybody's work. With it, it gives the copies that it saved there first. */
export function writePublished(writes: PublishWrites, keepIn: string | undefined): string[] {
  const { root, folders, orphans, manifests, site } = writes;
  for (const { folder, isForeign, edits } of keepIn === undefined ? [...folders, ...(site ? [site] : [])] : []) {
    if (isForeign) throw foreignError(folder);
    if (edits.length === 0) continue;
    const { code, wording } = editedError(folder, edits);
    throw new SkillzError(code, wording, { hint: EDITED_COPY_HINT });
  }

  const repository = new Changes(root);
  for (const plan of folders) repository.addFolder(plan, orphans.includes(plan));
  for (const manifest of manifests) if (manifest.isChanged) repository.addManifest(manifest);
  const onSite = site && (isWithin(root, site.folder) ? repository : new Changes(dirname(site.folder)));
  if (site) onSite?.addFolder(site, false);

  const all = [...new Set([repository, ...(onSite ? [onSite] : [])])];
  const pending = all.filter(({ files, remove }) => files.size + remove.length > 0);
  return withWriter(
    pending.map((changes) => changes.root),
    keepIn,
    (writer) => {
      const plans = pending.map((changes, index) => planMerge(writer, writer.locks[index] as Lock, changes));
      applyMoves(
        writer,
        plans.flatMap(({ moves }) => moves),
      );
      return writer.saved.map(({ copy }) => copy);
    },
  );
}

/** Puts back what a killed run had set aside, so that the plans see the repository whole. */
export function recoverPublished(root: string, keepIn: string): void {
  if (lstatIfExists(root)) withWriter([root], keepIn, () => {});
}
