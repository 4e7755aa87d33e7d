import { expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { Scratch, skillText } from "../../cmd/specs/harness.ts";
import { sha256 } from "../core/files.ts";

test("a private key is not packed just because the receipt of an earlier build lists it", () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const s = new Scratch({ "demo/SKILL.md": skillText("demo") });
  s.run(["build", "demo", "--no-pack", "--out", "out"]);
  const receipt = JSON.parse(s.read("out/.demo.skillz.json"));
  receipt.files.push({ path: "notes.txt", sha256: sha256(key), executable: false });
  s.write({ "out/demo/notes.txt": key, "out/.demo.skillz.json": JSON.stringify(receipt) });
  expect(s.run(["pack", "demo", "--out", "out"]).output).toContain("notes.txt holds a private key");
  expect(s.exists("out/demo.zip")).toBe(false);
});
