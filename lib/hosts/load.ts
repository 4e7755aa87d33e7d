import { LIMITS } from "../core/limits.ts";
import type { Manifest } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { isFields } from "./construct.ts";
import { type Decoder, decoderOf } from "./decode.ts";
import { withoutInvisible } from "./description.ts";
import { DIALECTS } from "./dialects.ts";
import { asText, FALLBACKS } from "./fallbacks.ts";
import { dropForFault, explainMissing } from "./faults.ts";
import { FENCES, type FrontmatterBlock, findBlock } from "./fences.ts";
import { judgeFields } from "./fields.ts";
import { type PortableBlock, portableReading } from "./portable.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";
import { judgeWholeSkill, unreadable } from "./whole-skill.ts";
import { readInDialect, type YamlReading } from "./yaml.ts";

export type { DropCause, Dropped, Loaded, Verdict } from "./verdict.ts";

/** A skill's entry file, as a host meets it on disk. */
export interface EntryFile {
  readonly folderName: string;
  /** `SKILL.md`, in the letter case that it really has. */
  readonly entryName: string;
  readonly bytes: Uint8Array;
}

export type Verdicts = ReadonlyMap<HostId, Verdict>;

/** An entry with the work that hosts have in common, which is done once. */
interface DecodedEntry extends EntryFile {
  readonly decode: Decoder;
  readonly manifest?: Manifest;
  readonly portable?: PortableBlock | undefined;
}

const isMisleading = (name: string): boolean =>
  /[^\w-]/.test(name) && (/[<>]|^[ :]|[ :]$| [ :]|: |[^\S ]/.test(name) || withoutInvisible(name) !== name);

function checkFile(host: HostId, { folderName, entryName, bytes }: EntryFile): Dropped | undefined {
  const { loader } = HOSTS[host];
  if (folderName.startsWith(".") && !HOSTS[host].scan.dotDirectories) {
    return drop("folder-hidden", { en: "the folder's name starts with a dot", zh: "文件夹名以点开头" });
  }
  if (entryName !== "SKILL.md" && !loader.otherEntries?.test(entryName)) {
    return drop("entry-name", {
      en: `the file is named ${entryName}, not SKILL.md`,
      zh: `文件名是 ${entryName}，而不是 SKILL.md`,
    });
  }
  if (loader.reservedFolder?.test(folderName)) {
    return drop("name-reserved", {
      en: `the folder name ${folderName} is reserved`,
      zh: `文件夹名 ${folderName} 是保留名称`,
    });
  }
  if (loader.refusesMisleadingFolders && isMisleading(folderName)) {
    return drop("folder-name", {
      en: "the folder's name holds <, >, an invisible character, or a stray space or colon",
      zh: "文件夹名含有 <、>、不可见字符，或多余的空格、冒号",
    });
  }
  if (loader.maxBytes !== undefined && bytes.length > loader.maxBytes) {
    return drop("file-too-large", {
      en: `the file has ${bytes.length} bytes, over the limit of ${loader.maxBytes}`,
      zh: `文件有 ${bytes.length} 字节，超过了 ${loader.maxBytes} 的上限`,
    });
  }
  if (bytes.length <= LIMITS.entryBytes) return undefined;
  const size = `${LIMITS.entryBytes / 1024 / 1024} MiB`;
  return drop("limit", {
    en: `the file is over ${size}, the most that skillz reads`,
    zh: `文件超过了 skillz 的读取上限 ${size}`,
  });
}

function judgeData(
  host: HostId,
  data: unknown,
  { source, body }: FrontmatterBlock,
  { folderName }: EntryFile,
): Verdict {
  const { loader } = HOSTS[host];
  const parsed = isFields(data) ? data : {};
  const fields = loader.coerces && parsed === data ? asText(parsed, source, ["name", "description"]) : parsed;
  return judgeFields(host, fields, folderName, body);
}

function judgeBlock(host: HostId, block: FrontmatterBlock, entry: DecodedEntry): Verdict {
  const { bytes, manifest } = entry;
  const { loader } = HOSTS[host];
  const { source } = block;
  const judge = (data: unknown): Verdict => judgeData(host, data, block, entry);
  const read = (text: string): YamlReading => readInDialect(text, DIALECTS[loader.dialect]);
  const verdictOn = (reading: YamlReading): Verdict =>
    reading.fault ? dropForFault(reading.fault, source, manifest) : judge(reading.data);
  const first = read(source);
  const verdict = verdictOn(first);
  if (verdict.loads || verdict.cause === "limit" || (loader.frontmatterOptional && !first.fault)) return verdict;
  const second = loader.fallback && FALLBACKS[loader.fallback]({ ...block, fault: first.fault, bytes, read });
  if (second && !second.fault) return judge(second.data);
  if (loader.frontmatterOptional) return judge({});
  // The fault to name is the one that the host could not get past.
  return first.fault && second ? verdictOn(second) : verdict;
}

function load(host: HostId, entry: DecodedEntry): Verdict {
  const { loader } = HOSTS[host];
  const refused = checkFile(host, entry);
  if (refused) return refused;
  // A drop is checked in the host's own dialect, which may give a value another type.
  const quick = entry.portable && judgeData(host, entry.portable.data, entry.portable, entry);
  if (quick?.loads) return quick;
  const text = entry.decode(loader.decoding);
  if (typeof text !== "string") return text;
  const block = findBlock(text, FENCES[loader.fences]);
  if (!("loads" in block)) {
    const verdict = judgeBlock(host, block, entry);
    return verdict.loads ? verdict : explainMissing(verdict, block.source);
  }
  if (!loader.frontmatterOptional || block.cause === "limit") return block;
  return judgeBlock(host, { source: "", body: text, closed: false }, entry);
}

/** What hosts make of an entry file alone. Where you have a `Skill`, `hostVerdicts` is faster and gives fuller reasons. */
export function entryFileVerdicts(hosts: readonly HostId[], entry: EntryFile): Verdicts {
  const opened = { ...entry, decode: decoderOf(entry.bytes.subarray(0, LIMITS.entryBytes)) };
  return new Map(hosts.map((host) => [host, load(host, opened)]));
}

/** The same verdicts for an entry file that is parsed already, whose text and reading it reuses. */
export function manifestVerdicts(
  hosts: readonly HostId[],
  folderName: string,
  manifest: Manifest,
): Map<HostId, Verdict> {
  const { file: entryName, bytes, text } = manifest;
  const decode = decoderOf(bytes, text);
  const opened = { folderName, entryName, bytes, decode, manifest, portable: portableReading(manifest) };
  const verdicts = new Map<HostId, Verdict>();
  for (const host of hosts) verdicts.set(host, load(host, opened));
  return verdicts;
}

/** What hosts make of a whole skill, its other files included. Never throws. */
export function hostVerdicts(hosts: readonly HostId[], skill: Skill): Verdicts {
  if (!skill.manifest) return new Map(hosts.map((host) => [host, unreadable(skill)]));
  const verdicts = manifestVerdicts(hosts, skill.folderName, skill.manifest);
  verdicts.forEach((verdict, host) => void verdicts.set(host, judgeWholeSkill(host, skill, verdict)));
  return verdicts;
}
