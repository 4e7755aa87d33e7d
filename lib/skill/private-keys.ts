// Finds private keys by their content, whatever the file is called.
import type { Diagnostic } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import { chunksOf, type Files, type SkillFile } from "../core/files.ts";
import { compareText } from "../core/paths.ts";
import { errorToDiagnostic, type Skill } from "./skill.ts";

/**
 * The first line of a PEM, OpenSSH, SSH2, PGP or PuTTY key; a whole age key; the type of a JSON Web Key; or a PEM file
 * encoded as base64 again, where what comes before "-----BEGIN" decides which of three spellings it gets.
 */
const KEY_START =
  /(?<armor>BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+)|(?<age>AGE-SECRET-KEY-1[A-Z\d]{58})|(?<jwk>\bkty[\\"']{0,4} ?: ?[\\"']{0,4}(?:RSA|EC|OKP)\b)|LS0t(?:LS1CRUdJT|LUJFR0lO|QkVHSU)(?:[\w+/]|\r?\n *(?=[\w+/]{16})){0,4096}/g;
/** Every match of KEY_START holds one of these. Searching bytes for them is far quicker than decoding each file. */
const MARKERS = [
  ...["PRIVATE KEY", "Private-Lines", "AGE-SECRET-KEY", "kty", "LS0t"].map((text) => Buffer.from(text)),
  Buffer.from("PRIVATE KEY", "utf16le"),
];
/** How much of a key is looked at. Chunks overlap by more than this, so a key that spans two is still seen. */
const BODY_LENGTH = 4096;
const OVERLAP_BYTES = 4 * BODY_LENGTH;

/** The offset of the first private key in `text`. A placeholder with no real body is no key. */
export function findPrivateKey(text: string): number | undefined {
  const starts = [...text.matchAll(KEY_START)];
  return starts.find((match, position) => {
    if (match.groups?.age) return isRandomLooking(match[0].slice("AGE-SECRET-KEY-1".length));
    if (match.groups?.jwk) return hasPrivateMember(text, match.index);
    if (!match.groups?.armor) return findPrivateKey(Buffer.from(match[0], "base64").toString("latin1")) !== undefined;
    const start = match.index + match[0].length;
    const end = Math.min(start + BODY_LENGTH, starts[position + 1]?.index ?? text.length);
    return isRealBody(text.slice(start, end));
  })?.index;
}

/** Only a private JSON Web Key has a `d`, which may come before or after the `kty` at `offset`. */
function hasPrivateMember(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - BODY_LENGTH), offset);
  const [after = ""] = text.slice(offset, offset + BODY_LENGTH).split("}", 1);
  const members = before.slice(before.lastIndexOf("{") + 1) + after;
  const value = /(?<![\w-])d[\\"']{0,4} ?: ?[\\"']{0,4}([\w-]{40,})(?![\w-]|\.\.\.)/.exec(members)?.[1];
  return value !== undefined && isRandomLooking(value);
}

/** The smallest keys, of Ed25519, have about this many characters. */
const MIN_WHOLE_BODY = 40;
/** Docs often show a key's first line, which is nearly the same in all keys. More than three lines is a leak. */
const MIN_CUT_BODY = 200;
/** Room for the headers of an encrypted or PGP key, and for the code around a string. */
const MAX_BODY_OFFSET = 300;

/** Counts the long runs of base64, so that quotes, indentation, comment signs and line ends between them do not matter. */
function isRealBody(following: string): boolean {
  const end = following.search(/-{4,5} ?(?:END|BEGIN)|Private-MAC/);
  const body = (end === -1 ? following : following.slice(0, end))
    .replace(/\\+\/|\\+u002[bf]/gi, "/")
    .replace(/\\+[rn]/g, "\n");
  const runs = [...body.matchAll(/[A-Za-z\d+/]{40,}/g)].filter(([run]) => isRandomLooking(run));
  if ((runs[0]?.index ?? Number.POSITIVE_INFINITY) > MAX_BODY_OFFSET) return false;
  const isWhole = end !== -1 && !/\.\.\.|…|\xe2\x80\xa6/.test(body);
  return runs.reduce((length, [run]) => length + run.length, 0) >= (isWhole ? MIN_WHOLE_BODY : MIN_CUT_BODY);
}

/** Not XXXX, and not words such as PasteYourPrivateKeyHere. */
function isRandomLooking(run: string): boolean {
  return new Set(run).size >= 10 && !/x{8}|X{8}|your.*key|key.*here|placeholder|redacted/i.test(run);
}

/** The line of the first private key in a file of any size or type. */
export function findPrivateKeyLine(file: SkillFile): number | undefined {
  let overlap: Uint8Array = new Uint8Array();
  let offset = 0;
  for (const chunk of chunksOf(file)) {
    if (offset === 0 && isBinaryKey(asBuffer(chunk))) return 1;
    const window = overlap.length > 0 ? Buffer.concat([overlap, chunk]) : asBuffer(chunk);
    if (MARKERS.some((marker) => window.includes(marker))) {
      // Without its zero bytes, the ASCII of a UTF-16 file reads as any other.
      const text = window.toString("latin1").replaceAll("\0", "");
      const at = findPrivateKey(text);
      if (at !== undefined) return countLineEnds(file, offset - overlap.length) + text.slice(0, at).split("\n").length;
    }
    overlap = window.subarray(-OVERLAP_BYTES);
    offset += chunk.length;
  }
  return undefined;
}

/** A whole file in DER: one sequence that starts with a version number or a cipher, as no certificate does. */
function isBinaryKey(bytes: Buffer): boolean {
  if (bytes.length < 48 || bytes[0] !== 0x30) return false;
  const lengthBytes = bytes[1] === 0x81 ? 1 : bytes[1] === 0x82 ? 2 : 0;
  const length = lengthBytes === 0 ? bytes.readUInt8(1) : bytes.readUIntBE(2, lengthBytes);
  const content = bytes.subarray(2 + lengthBytes);
  return content.length === length && DER_KEY_START.test(content.toString("hex", 0, 16));
}

/** PKCS #8, PKCS #1, SEC 1 and PKCS #12; or an encrypted PKCS #8 key, which names a cipher of PKCS #5 or #12. */
const DER_KEY_START =
  /^(?:02010030|02010002|02010104|02010330|30(?:81)?..06(?:092a864886f70d0105|0a2a864886f70d010c01))/;

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function countLineEnds(file: SkillFile, end: number): number {
  let count = 0;
  let remaining = end;
  for (const chunk of chunksOf(file)) {
    if (remaining <= 0) break;
    for (const byte of chunk.subarray(0, remaining)) if (byte === 0x0a) count++;
    remaining -= chunk.length;
  }
  return count;
}

/** An error for each file that holds a key and is not included by name, and for each that cannot be read. */
export function privateKeyProblems(files: Files): Diagnostic[] {
  return [...files].flatMap(([path, file]) => {
    try {
      const line = file.includedByName ? undefined : findPrivateKeyLine(file);
      return line === undefined ? [] : [privateKeyProblem(path, line)];
    } catch (error) {
      return [errorToDiagnostic(toSkillzError(error), path)];
    }
  });
}

export function privateKeyProblem(path: string, line: number): Diagnostic {
  return {
    rule: "private-key",
    severity: "error",
    file: path,
    start: { line, column: 1 },
    message: {
      en: `${path} holds a private key, which everyone who gets the skill would get.`,
      zh: `${path} 含有私钥，拿到该技能的人都会拿到它。`,
    },
    hint: {
      en: "Remove the key. To ship it on purpose, list the file's exact path in build.include of .skillkitrc.json.",
      zh: "请删除该私钥。如确需发布，请在 .skillkitrc.json 的 build.include 中写出该文件的完整路径。",
    },
  };
}

/**
 * For those who serve a skill's files and cannot refuse it whole: each file with a key is left out, and named in
 * `problems`. Where that is SKILL.md, the manifest goes too.
 */
export function withoutPrivateKeys(skill: Skill): Skill {
  const found = privateKeyProblems(skill.files).filter(({ rule }) => rule === "private-key");
  if (found.length === 0) return skill;
  const paths = new Set(found.map(({ file }) => file));
  const leftOut = [...skill.leftOut, ...Array.from(paths, (path) => ({ path, reason: "private" as const }))];
  return {
    ...skill,
    files: new Map([...skill.files].filter(([path]) => !paths.has(path))),
    manifest: skill.manifest && paths.has(skill.manifest.file) ? undefined : skill.manifest,
    leftOut: leftOut.sort((a, b) => compareText(a.path, b.path)),
    problems: [...skill.problems, ...found],
  };
}
