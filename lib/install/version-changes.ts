// What a reader has to know about the step from one version of a skill to another.
import type { Diagnostic } from "../core/diagnostic.ts";
import { type Files, hashFile, type SkillFile } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { compareText } from "../core/paths.ts";
import { sourceLineKey } from "../core/source-lines.ts";
import { hostVerdicts } from "../hosts/load.ts";
import type { HostId } from "../hosts/table.ts";
import { skillOf } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";
import type { Findings } from "./review.ts";

export interface ChangedSkillFile {
  readonly path: string;
  readonly kind: "added" | "changed" | "removed";
  /** Whether it can be run now, and could not be before. */
  readonly isNewScript: boolean;
  /** Only where the text of the change was asked for. */
  readonly before?: FileVersion | undefined;
  readonly after?: FileVersion | undefined;
}

interface FileVersion {
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

const SCRIPT_NAME = /\.(?:[cm]?[jt]s|py|sh|bash|zsh|fish|rb|pl|php|lua|r|ps1|bat|cmd|exe)$/i;

function isScript(path: string, file: SkillFile | undefined): boolean {
  if (!file) return false;
  return file.executable || SCRIPT_NAME.test(path) || Buffer.from(file.read().subarray(0, 2)).toString() === "#!";
}

export function listChangedFiles(old: Files, next: Files, withContent: boolean): ChangedSkillFile[] {
  const versionOf = (file: SkillFile | undefined): FileVersion | undefined =>
    file && withContent ? { bytes: file.read(), executable: file.executable } : undefined;
  return [...new Set([...old.keys(), ...next.keys()])].sort(compareText).flatMap((path) => {
    const [before, after] = [old.get(path), next.get(path)];
    if (before && after && before.executable === after.executable && hashFile(before) === hashFile(after)) return [];
    const kind = before ? (after ? "changed" : "removed") : "added";
    const isNewScript = isScript(path, after) && !isScript(path, before);
    return { path, kind, isNewScript, before: versionOf(before), after: versionOf(after) };
  });
}

/** A finding is the same one while its rule, file and line of text are, wherever that line has moved. */
export function withoutKnownFindings(next: Findings, old: Findings): Findings {
  const keyIn = ({ sourceLines }: Findings, found: Diagnostic): string =>
    JSON.stringify([found.rule, found.file, sourceLines[sourceLineKey(found)] ?? found.message.en]);
  const known = Map.groupBy(old.diagnostics, (found) => keyIn(old, found));
  return { ...next, diagnostics: next.diagnostics.filter((found) => !known.get(keyIn(next, found))?.pop()) };
}

export interface VerdictChange {
  readonly host: HostId;
  /** Why the host drops the new version. Undefined where it loads it, after dropping the old one. */
  readonly dropReason: Message | undefined;
}

/** With no old version, every host counts as having loaded it. */
export function listVerdictChanges(
  old: StagedSkill | undefined,
  next: StagedSkill,
  hosts: readonly HostId[],
): VerdictChange[] {
  const verdictsOf = ({ name, files }: StagedSkill) => hostVerdicts(hosts, skillOf(files, { folderName: name }));
  const before = old && verdictsOf(old);
  return [...verdictsOf(next)]
    .filter(([host, { loads }]) => loads !== (before?.get(host)?.loads ?? true))
    .map(([host, verdict]) => ({ host, dropReason: verdict.loads ? undefined : verdict.reason }));
}
