import { expect, test } from "bun:test";
import { createHash, generateKeyPairSync } from "node:crypto";
import { CHUNK_BYTES, fileOf } from "../core/files.ts";
import { armored, madeUpKey } from "./fixtures/keys.ts";
import { findPrivateKeyLine } from "./private-keys.ts";

const KEY = madeUpKey();
const LINE = createHash("sha384").update("line").digest("base64");
const BODY = `${LINE}\n`.repeat(6);
const PAIR = generateKeyPairSync("ec", { namedCurve: "P-256" });
const lineIn = (content) => findPrivateKeyLine(fileOf(content));

test.each([
  ["PKCS #8, as short as a key gets", KEY],
  ["CRLF", KEY.replaceAll("\n", "\r\n")],
  ["JSON", JSON.stringify({ private_key: KEY })],
  ["JSON in JSON, with CRLF", JSON.stringify(JSON.stringify(KEY.replaceAll("\n", "\r\n")))],
  [
    "JSON with escaped slashes",
    JSON.stringify(armored("RSA PRIVATE KEY", BODY.replace(/(.{20})./g, "$1/"))).replaceAll("/", "\\/"),
  ],
  ["joined strings", KEY.replace(/(.+)\n/g, '  "$1\\n" +\n')],
  ["a comment", KEY.replace(/^/gm, "# ")],
  ["one line", KEY.replaceAll("\n", " ")],
  ["UTF-16", Buffer.from(`\uFEFF${KEY}`, "utf16le")],
  ["base64, as in a kubeconfig", `client-key-data: ${btoa(KEY)}`],
  ["DER", Buffer.from(KEY.split("\n")[1], "base64")],
  ["encrypted DER", PAIR.privateKey.export({ type: "pkcs8", format: "der", cipher: "aes-128-cbc", passphrase: "rye" })],
  ["a JSON Web Key", JSON.stringify(PAIR.privateKey.export({ format: "jwk" }))],
  ...[1, 2, 3].map((depth) => [`base64, indented by ${depth}`, btoa(KEY.replace(/^/gm, " ".repeat(depth)))]),
  ["base64 in lines", btoa(KEY).replace(/.{64}/g, "$&\n")],
  ["OpenSSH", armored("OPENSSH PRIVATE KEY", BODY)],
  ["an encrypted key", armored("RSA PRIVATE KEY", `Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n${BODY}`)],
  ["PGP", armored("PGP PRIVATE KEY BLOCK", `Comment: a cook\n\n${BODY}`)],
  ["PuTTY", `Private-Lines: 1\n${LINE}\nPrivate-MAC: 00`],
  ["a key without its last line", armored("RSA PRIVATE KEY", BODY).replace(/-----END.*/, "")],
])("a key is found: %s", (_, content) => {
  expect(lineIn(content)).toBe(1);
});

test.each([
  ["dots", armored("PRIVATE KEY", "...\n")],
  ["words", armored("PRIVATE KEY", "<paste the key here>\n")],
  ["a row of X", armored("PRIVATE KEY", `MIIE${"X".repeat(60)}\n`.repeat(5))],
  ["a first line that is cut off", armored("RSA PRIVATE KEY", `${LINE}\n...\n`)],
  ["a public JSON Web Key", JSON.stringify(PAIR.publicKey.export({ format: "jwk" }))],
  ["a certificate", armored("CERTIFICATE", BODY)],
  ["a certificate after a mention", `${KEY.split("\n")[0]}\n${armored("CERTIFICATE", BODY)}`],
  ["a certificate as base64", btoa(armored("CERTIFICATE", BODY))],
  ["code that looks for keys", `if (text.startsWith("${KEY.split("\n")[0]}")) refuse(text);`],
])("%s is no key", (_, content) => {
  expect(lineIn(content)).toBeUndefined();
});

test.each([10, 40, 100])("a key that starts %d bytes before the end of a chunk is found, at its line", (distance) => {
  const lines = 2 * CHUNK_BYTES - distance;
  expect(lineIn("\n".repeat(lines) + KEY)).toBe(lines + 1);
});
