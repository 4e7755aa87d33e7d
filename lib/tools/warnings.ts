// Harm that a write has done, and that its writer most likely did not mean.
import { type Diagnostic, diagnosticMessage } from "../core/diagnostic.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { manifestOf } from "../shelf/entry.ts";
import type { ShelfFileWrite } from "../shelf/writes.ts";
import { isEntryName } from "../skill/manifest.ts";

/** A cut of less is not worth a warning, however small the file. */
const LEAST_CUT_BYTES = 64;
/** A file this long is read in parts, so a somewhat shorter one in its place may be one part, saved back. */
const READ_IN_PARTS = { bytes: 35_000, leastCut: 1000 };

const UNDO: Message = {
  en: "The write has happened. If you did not mean that, undo it with skill_revert.",
  zh: "写入已生效。如果这不是你的本意，请用 skill_revert 撤销。",
};

export const ENTRY_DELETED: Message = joinSentences(
  { en: "With no SKILL.md, agents cannot load this skill.", zh: "没有 SKILL.md，智能体无法加载该技能。" },
  UNDO,
);

export type WriteKind = "whole file" | "passage";

/** Of the skill after the write, and before it. The latter are rarely needed, and cost a second run of lint. */
interface Findings {
  readonly after: readonly Diagnostic[];
  before(): readonly Diagnostic[];
}

export function warningFor(
  path: string,
  write: ShelfFileWrite,
  findings: Findings,
  kind: WriteKind,
): Message | undefined {
  if (!write.written.changed) return undefined;
  const [unloadable, cut] = [
    isEntryName(path) ? whyUnloadable(write, findings) : undefined,
    largeCut(path, write, kind),
  ];
  const first = unloadable ?? cut;
  return first && joinSentences(first, unloadable && cut, write.before && UNDO);
}

function whyUnloadable({ before, saved }: ShelfFileWrite, findings: Findings): Message | undefined {
  const lead = { en: "Agents may fail to load this skill now.", zh: "智能体现在可能无法加载该技能。" };
  const drops = findings.after.filter((found) => droppedBy(found).length > 0);
  const droppedBefore = new Set(drops.length > 0 ? findings.before().flatMap(droppedBy) : []);
  const drop = drops.find((found) => droppedBy(found).some((host) => !droppedBefore.has(host)));
  if (drop) return joinSentences(lead, diagnosticMessage(drop));
  // Lint sees the skill as exported, where the description in the listing makes up for a lost one.
  const isLost = manifestOf(saved.files)?.description === undefined && before && manifestOf(before.files)?.description;
  const lost = {
    en: "SKILL.md has lost its frontmatter's description.",
    zh: "SKILL.md 的 frontmatter 丢失了 description。",
  };
  return isLost ? joinSentences(lead, lost) : undefined;
}

const droppedBy = ({ hosts = [] }: Diagnostic): string[] =>
  hosts.flatMap(({ id, effect }) => (effect === "drops" ? id : []));

function largeCut(path: string, { before, saved }: ShelfFileWrite, kind: WriteKind): Message | undefined {
  const [was, is] = [before?.files.get(path)?.size ?? 0, saved.files.get(path)?.size ?? 0];
  const isMost = is < was / 2 && was - is >= LEAST_CUT_BYTES;
  const mayBePart = kind === "whole file" && was > READ_IN_PARTS.bytes && was - is >= READ_IN_PARTS.leastCut;
  if (!isMost && !mayBePart) return undefined;
  return { en: `This cut ${path} from ${was} to ${is} bytes.`, zh: `${path} 从 ${was} 字节缩减到了 ${is} 字节。` };
}
