import { expect, test } from "bun:test";
import { fileOf } from "../core/files.ts";
import { isSecretPath } from "./credential-files.ts";

const isSecret = (path, content) => isSecretPath(path, () => fileOf(content));
const json = JSON.stringify;
const MANIFEST =
  "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  labels:\n    tier: web\ntype: Opaque\nstringData:\n";

test.each([
  ["assets/token.json", json({ name: "My Token", symbol: "MTK", decimals: 18, address: `0x${"1a".repeat(20)}` })],
  ["token.json", json({ weight: { bold: { value: 700 } }, font: { value: "Inter" } })],
  ["tokens.json", json([{ token: "ETH" }])],
  ["k8s/secrets.yaml", `${MANIFEST}  password: <CHANGE_ME> # ask\n  username: admin\n`],
  ["secrets.yaml", `${MANIFEST}  password: "{{ .Values.password }}"\n`.replaceAll("\n", "\r\n")],
  ["credentials.json", json({ type: "object", properties: { password: { type: "string" } }, required: ["password"] })],
  ["scripts/credentials", '#!/bin/sh\ntoken=$(cat "$1")\necho "password: $token"\n'],
  ["credentials", "Ask the head gardener for a login.\n"],
  ["terraform.tfvars", 'region = "north"\nkey_name = "deploy"\n'],
  ["notes.json.bak", json({ password: "a" })],
])("%s ships with %j", (path, content) => expect(isSecret(path, content)).toBe(false));

test.each([
  ...["prod.env.bak", "credentials.json.bak", "client_secret.json.old", "token.json.orig", "credentials copy.json"].map(
    (path) => [path, "abc"],
  ),
  ...["prod.env copy", "tls.key.2.bak", ".npmrc.bak", ".ssh.old/config", ".config/gcloud/logs/a.txt"].map((path) => [
    path,
    "abc",
  ]),
  ["token.json", json({ token: "a" })],
  ["token.json", json("a")],
  ["token.json", Buffer.from(`\uFEFF${json({ name: "a", token: "b" })}`, "utf16le")],
  ["credentials.json", json({ installed: { client_secret: "a" } })],
  ["credentials.json", json({ name: "a", api_keys: ["b"] }, null, 2)],
  ["credentials", "[default]\naws_secret_access_key = a\n"],
  ["secrets.yaml", "stripe: abc\n"],
  ["secrets.yaml", `${MANIFEST}  url: db://cook:flour@oven\n`],
  ["secrets.staging.yaml", "password: 1234\n"],
  ["secret.yaml", `${MANIFEST}  password: a\n`],
  ["secrets.json", json({ greeting: "Hello {{name}}", password: "a" })],
  ["gcp-credentials.json", json({ type: "authorized_user", refresh_token: "a" })],
  ["terraform.tfvars", 'db_password = "a"\n'],
])("%s is withheld with %j", (path, content) => expect(isSecret(path, content)).toBe(true));
