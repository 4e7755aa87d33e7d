// With SKILLZ_TEST_RECORD set, keeps what the real agents print, for `npm test` to replay.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import type { Driver } from "../../../lib/agent/cli/driver.ts";
import { READ_CASE, STREAMS_FOLDER } from "../../../lib/agent/cli/fixtures/streams.ts";

const LONG_TEXT = 400;
/** Of an agent's own prompts, only the lines that list the test's skills are kept. */
const KEPT_LINE = /^### Available skills$|(?:^- |<name>)(?:socks|shoes)\b|^(?:name|description):|^SCRIPT/;

function shortened(json: string, indent?: number): string {
  const cut = (key: string, value: unknown): unknown => {
    if (/^tools(?:Added)?$/.test(key)) return undefined;
    if (typeof value !== "string" || value.length < LONG_TEXT) return value;
    return (
      value
        .split("\n")
        .filter((line) => KEPT_LINE.test(line))
        .join("\n") || `${value.slice(0, 80)}…`
    );
  };
  try {
    return JSON.stringify(JSON.parse(json), cut, indent);
  } catch {
    return json;
  }
}

/** A PATH on which the agent is recorded, and what saves the streams. Without the variable, it does neither. */
export function recorderFor({ host, program, events, ignored }: Driver): { PATH: string | undefined; save(): void } {
  if (!process.env.SKILLZ_TEST_RECORD) return { PATH: process.env.PATH, save() {} };
  const folder = mkdtempSync(join(tmpdir(), "recorder-"));
  // A line is saved before it is passed on, since skillz may end the whole group on reading it.
  const script = `#!/bin/bash
set -o pipefail
${READ_CASE}
save() { while IFS= read -r line || [ -n "$line" ]; do printf '%s\\n' "$line" >> $1; printf '%s\\n' "$line"; done; }
base=${folder}/$case
[ -e $base.stdout ] && base=${folder}/live
touch $base.stdout $base.stderr
{ printf %s "$prompt" | ${Bun.which(program)} "$@" 2>&1 >&3 | save $base.stderr >&2; } 3>&1 | save $base.stdout
`;
  writeFileSync(join(folder, program), script, { mode: 0o755 });
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  function save(): void {
    const names = readdirSync(folder).flatMap((file) => /^(\w+)\.stdout$/.exec(file)?.[1] ?? []);
    const streams = names
      .filter((name) => !name.startsWith("live"))
      .sort()
      .map((name) => {
        const whole = name === "listing" ? shortened(read(`${name}.stdout`), 2) : read(`${name}.stdout`);
        // One event of each ignored kind is enough.
        const kinds = new Set<string>();
        const isNew = (line: string): boolean => {
          const kind = /^{"type":"([\w.]+)"/.exec(line)?.[1] ?? "";
          const isOfNoUse = !!ignored?.test(kind) && !Object.keys(events).some((key) => key.startsWith(kind));
          return line !== "" && !(isOfNoUse && kinds.size === kinds.add(kind).size);
        };
        const stdout = whole
          .split("\n")
          .filter(isNew)
          .map((line) => (line.startsWith("{") ? shortened(line) : line));
        const stderr = read(`${name}.stderr`)
          .split("\n")
          .filter((line) => /^\S/.test(line));
        return [name, { stdout, stderr: stderr.map((line) => line.slice(0, LONG_TEXT)) }];
      });
    mkdirSync(STREAMS_FOLDER, { recursive: true });
    writeFileSync(join(STREAMS_FOLDER, `${host}.json`), `${JSON.stringify(Object.fromEntries(streams), null, 2)}\n`);
  }
  return { PATH: [folder, process.env.PATH].join(delimiter), save };
}
