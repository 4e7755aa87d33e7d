import { LIMITS } from "../core/limits.ts";
import { isFields } from "./construct.ts";
import { type Decoding, decoderOf } from "./decode.ts";
import { asText } from "./fallbacks.ts";
import { dropForFault } from "./faults.ts";
import { type Block, findBlock } from "./fences.ts";
import { judgeFields } from "./fields.ts";
import { LOADERS, type Loader } from "./loaders.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";
import { type Reading, type ReadYaml, yamlReader } from "./yaml.ts";

export type { Cause, Dropped, Loaded, Verdict } from "./verdict.ts";

/** A skill's entry file, as a host meets it on disk. */
export interface Entry {
  readonly folderName: string;
  /** `SKILL.md`, in the letter case that it really has. */
  readonly entryName: string;
  readonly bytes: Uint8Array;
}

/** The work that hosts have in common, done once for a skill. */
interface Shared {
  readonly decode: (decoding: Decoding) => string | Dropped;
  readonly readYaml: ReadYaml;
}

function checkFile({ folderName, entryName, bytes }: Entry, loader: Loader): Dropped | undefined {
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

function judgeBlock(host: HostId, block: Block, entry: Entry, readYaml: ReadYaml): Verdict {
  const { source, body } = block;
  const loader = LOADERS[host];
  const { honoursDisableModelInvocation } = HOSTS[host];
  const read = (text: string): Reading => readYaml(text, loader.dialect);
  const judge = (data: unknown): Verdict => {
    const parsed = isFields(data) ? data : {};
    const fields = loader.coerces && parsed === data ? asText(parsed, source, ["name", "description"]) : parsed;
    return judgeFields(fields, loader, { folderName: entry.folderName, body, honoursDisableModelInvocation });
  };

  const first = read(source);
  const verdict = first.fault ? dropForFault(first.fault, source) : judge(first.data);
  if (verdict.loads || verdict.cause === "limit") return verdict;
  const second = loader.fallback?.({ ...block, fault: first.fault, bytes: entry.bytes, read });
  if (second && !second.fault) return judge(second.data);
  return loader.frontmatterOptional ? judge({}) : verdict;
}

function load(host: HostId, entry: Entry, shared: () => Shared): Verdict {
  const loader = LOADERS[host];
  const refused = checkFile(entry, loader);
  if (refused) return refused;
  const { decode, readYaml } = shared();
  const text = decode(loader.decoding);
  if (typeof text !== "string") return text;
  const block = findBlock(text, loader.fences);
  if (!("loads" in block)) return judgeBlock(host, block, entry, readYaml);
  if (!loader.frontmatterOptional || block.cause === "limit") return block;
  return judgeBlock(host, { source: "", body: text, closed: false }, entry, readYaml);
}

function sharedWork({ bytes }: Entry): () => Shared {
  let shared: Shared | undefined;
  return () => {
    shared ??= { decode: decoderOf(bytes), readYaml: yamlReader() };
    return shared;
  };
}

/** What one host makes of a skill's entry file. Never throws. */
export function loadInHost(host: HostId, entry: Entry): Verdict {
  return load(host, entry, sharedWork(entry));
}

/** The same for several hosts, in their order. The file is decoded and parsed once for all of them. */
export function loadInHosts(hosts: readonly HostId[], entry: Entry): ReadonlyMap<HostId, Verdict> {
  const shared = sharedWork(entry);
  return new Map(hosts.map((host) => [host, load(host, entry, shared)]));
}
