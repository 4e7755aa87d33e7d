// How long after a keystroke its findings arrive, in a plugin of 1,000 skills.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { BARE_ENV, BINARY, type Figure, median, percentile95, writeTree } from "./measure.ts";
import { KIND, writeSkills } from "./samples.ts";

const KEYSTROKES = 10;
const MANIFEST = ".claude-plugin/plugin.json";

export default async function* (folder: string): AsyncIterable<Figure> {
  writeSkills(folder, 1000);
  writeTree(folder, { [MANIFEST]: '{ "name": "many" }' });
  const child = spawn(BINARY, ["lsp"], { cwd: folder, env: BARE_ENV });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  let onFindings = (_uri: string, _version: number): void => {};
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, version }) => onFindings(uri, version));
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });

  /** Types at the file's end, at a typist's pace, so that the work of the pauses falls between keystrokes too. */
  async function typeIn(path: string): Promise<number[]> {
    const [uri, text] = [pathToFileURL(path).href, readFileSync(path, "utf8")];
    const times: number[] = [];
    for (let version = 0; version <= KEYSTROKES; version++) {
      const answered = new Promise<void>((done) => {
        onFindings = (about, of) => void (about === uri && of === version && done());
      });
      const started = performance.now();
      const contentChanges = [{ text: text + " ".repeat(version) }];
      if (version === 0)
        await connection.sendNotification("textDocument/didOpen", {
          textDocument: { uri, languageId: "", version, text },
        });
      else
        await connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
      await answered;
      if (version > 0) times.push(performance.now() - started);
      await Bun.sleep(version === KEYSTROKES / 2 ? 450 : 60);
    }
    await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
    return times;
  }

  const entries = readdirSync(join(folder, "skills"))
    .sort()
    .filter((_, index) => index % 50 === 0)
    .flatMap((name) => [...new Bun.Glob("SKILL.md").scanSync({ cwd: join(folder, "skills", name), absolute: true })]);
  const inSkills: number[] = [];
  for (const entry of entries) inSkills.push(...(await typeIn(entry)));
  const inManifest = await typeIn(join(folder, MANIFEST));
  child.kill();
  for (const [where, times] of [
    ["SKILL.md", inSkills],
    ["plugin.json", inManifest],
  ] as const) {
    const note = `${KIND} skills; 95% within ${Math.round(percentile95(times))} ms`;
    yield {
      name: `findings after a keystroke in ${where}, among 1,000 skills`,
      value: median(times),
      unit: "ms",
      target: 30,
      note,
    };
  }
}
