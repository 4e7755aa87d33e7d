import { LIMITS } from "../core/limits.ts";
import type { Manifest } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { isFields } from "./construct.ts";
import { type Decoder, decoderOf } from "./decode.ts";
import { asText } from "./fallbacks.ts";
import { dropForFault, explainMissing } from "./faults.ts";
import { type Block, findBlock } from "./fences.ts";
import { judgeFields } from "./fields.ts";
import { LOADERS } from "./loaders.ts";
import { type Portable, portableReading } from "./portable.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";
import { judgeWholeSkill, unreadable } from "./whole-skill.ts";
import { type Reading, type ReadYaml, yamlReader } from "./yaml.ts";

export type { Cause, Dropped, Loaded, Verdict } from "./verdict.ts";

/** A skill's entry file, as a host meets it on disk. */
export interface Entry {
  readonly folderName: string;
  /** `SKILL.md`, in the letter case that it really has. */
  readonly entryName: string;
  readonly bytes: Uint8Array;
}

export type Verdicts = ReadonlyMap<HostId, Verdict>;

/** An entry with the work that hosts have in common, which is done once. */
interface Opened extends Entry {
  readonly decode: Decoder;
  readonly readYaml: ReadYaml;
  readonly manifest?: Manifest;
  readonly portable?: Portable | undefined;
}

function checkFile(host: HostId, { folderName, entryName, bytes }: Entry): Dropped | undefined {
  const loader = LOADERS[host];
  if (folderName.startsWith(".") && HOSTS[host].basis === "measured" && !HOSTS[host].scan.dotDirectories) {
    return drop("folder-hidden", { en: "the folder's name starts with a dot", zh: "文件夹名以点开头" });
  }
  if (entryName !== "SKILL.md" && !loader.otherEntries?.test(entryName)) {
    return drop("entry-name", {
      en: `the file is named ${entryName}, not SKILL.md`,
      zh: `文件名是 ${entryName}，而不是 SKILL.md`,
    });
  }
  if (folderName.toLowerCase() === loader.reservedFolder) {
    return drop("name-reserved", {
      en: `the folder name ${folderName} is reserved`,
      zh: `文件夹名 ${folderName} 是保留名称`,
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

function judgeBlock(host: HostId, block: Block, entry: Opened): Verdict {
  const { folderName, bytes, readYaml, manifest, portable } = entry;
  const loader = LOADERS[host];
  const { source, body } = block;
  const { honoursDisableModelInvocation } = HOSTS[host];
  const judge = (data: unknown): Verdict => {
    const parsed = isFields(data) ? data : {};
    const fields = loader.coerces && parsed === data ? asText(parsed, source, ["name", "description"]) : parsed;
    return judgeFields(fields, loader, { folderName, body, honoursDisableModelInvocation });
  };

  // A drop is checked in the host's own dialect, which may give a value another type.
  const quick = portable?.source === source ? judge(portable.data) : undefined;
  if (quick?.loads) return quick;

  const read = (text: string): Reading => readYaml(text, loader.dialect);
  const verdictOn = (reading: Reading): Verdict =>
    reading.fault ? dropForFault(reading.fault, source, manifest) : judge(reading.data);
  const first = read(source);
  const verdict = verdictOn(first);
  if (verdict.loads || verdict.cause === "limit") return verdict;
  const second = loader.fallback?.({ ...block, fault: first.fault, bytes, read });
  if (second && !second.fault) return judge(second.data);
  if (loader.frontmatterOptional) return judge({});
  // The fault to name is the one that the host could not get past.
  return first.fault && second ? verdictOn(second) : verdict;
}

function load(host: HostId, entry: Opened): Verdict {
  const loader = LOADERS[host];
  const text = checkFile(host, entry) ?? entry.decode(loader.decoding);
  if (typeof text !== "string") return text;
  const block = findBlock(text, loader.fences);
  if (!("loads" in block)) {
    const verdict = judgeBlock(host, block, entry);
    return verdict.loads ? verdict : explainMissing(verdict, block.source);
  }
  if (!loader.frontmatterOptional || block.cause === "limit") return block;
  return judgeBlock(host, { source: "", body: text, closed: false }, entry);
}

/** What hosts make of an entry file alone. Where you have a `Skill`, `loadSkill` is faster and gives fuller reasons. */
export function loadInHosts(hosts: readonly HostId[], entry: Entry): Verdicts {
  const opened = { ...entry, decode: decoderOf(entry.bytes.subarray(0, LIMITS.entryBytes)), readYaml: yamlReader() };
  return new Map(hosts.map((host) => [host, load(host, opened)]));
}

/** What hosts make of a whole skill, its other files included. Reuses the manifest's text and parse. Never throws. */
export function loadSkill(hosts: readonly HostId[], skill: Skill): Verdicts {
  const { manifest, folderName } = skill;
  if (!manifest) return new Map(hosts.map((host) => [host, unreadable(skill)]));
  const { file: entryName, bytes, text } = manifest;
  const [decode, portable] = [decoderOf(bytes, text), portableReading(manifest)];
  const opened = { folderName, entryName, bytes, decode, readYaml: yamlReader(), manifest, portable };
  return new Map(hosts.map((host) => [host, judgeWholeSkill(host, skill, load(host, opened))]));
}
