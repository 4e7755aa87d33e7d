// What each release offered, in a folder of its own. A record is written once, by that release, and never changed.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const RELEASES = readdirSync(import.meta.dir, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

export const recordPath = (release: string, name: string): string => join(import.meta.dir, release, name);
export const readRecord = (release: string, name: string): string => readFileSync(recordPath(release, name), "utf8");

/** With SKILLZ_TEST_RECORD set to a new release's name, keeps `text` as its record. An existing one is an error. */
export function recordIfAsked(name: string, text: string | Uint8Array): void {
  const release = process.env.SKILLZ_TEST_RECORD;
  if (!release) return;
  mkdirSync(recordPath(release, "."), { recursive: true });
  writeFileSync(recordPath(release, name), text, { flag: "wx" });
}
