// How long after a keystroke its findings arrive, in a plugin of 1,000 skills.
import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { BARE_ENV, BINARY, type Figure, median, percentile95, writeTree } from "./measure.ts";
import { entryText, KIND, type Sample, sampleSkills, writeSkills } from "./samples.ts";

const KEYSTROKES = 10;
const MANIFEST = ".claude-plugin/plugin.json";
const REFERENCES = 200;

interface Keystroke {
  readonly ms: number;
  /** What the server's main thread spent, which a loaded machine does not stretch. */
  readonly cpuMs: number;
}

/** 0 but on Linux. */
function cpuMsOf(pid: number | undefined): number {
  const file = `/proc/${pid}/schedstat`;
  return existsSync(file) ? Number.parseInt(readFileSync(file, "utf8"), 10) / 1e6 : 0;
}

/** A skill whose references are the bodies of other skills. */
function largeSkill(): Record<string, string> {
  const samples = sampleSkills().slice(0, REFERENCES);
  const body = samples.map((_, index) => `- Read [part ${index}](references/${index}.md).\n`).join("");
  return {
    "SKILL.md": entryText("large", { ...(samples[0] as Sample), body }),
    ...Object.fromEntries(samples.map((sample, index) => [`references/${index}.md`, sample.body])),
  };
}

export default async function* (folder: string): AsyncIterable<Figure> {
  writeSkills(folder, 1000);
  writeTree(folder, { [MANIFEST]: '{ "name": "many" }' });
  const large = join(folder, "skills/large");
  writeTree(large, largeSkill());
  const child = spawn(BINARY, ["lsp"], { cwd: folder, env: BARE_ENV });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  let onFindings = (_uri: string, _version: number): void => {};
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, version }) => onFindings(uri, version));
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });

  /** Types at the file's end, at a typist's pace, so that the work of the pauses falls between keystrokes too. */
  async function typeIn(path: string): Promise<Keystroke[]> {
    const [uri, text] = [pathToFileURL(path).href, readFileSync(path, "utf8")];
    const times: Keystroke[] = [];
    for (let version = 0; version <= KEYSTROKES; version++) {
      const answered = new Promise<void>((done) => {
        onFindings = (about, of) => void (about === uri && of === version && done());
      });
      const [started, cpuBefore] = [performance.now(), cpuMsOf(child.pid)];
      const contentChanges = [{ text: text + " ".repeat(version) }];
      if (version === 0)
        await connection.sendNotification("textDocument/didOpen", {
          textDocument: { uri, languageId: "", version, text },
        });
      else
        await connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
      await answered;
      if (version > 0) times.push({ ms: performance.now() - started, cpuMs: cpuMsOf(child.pid) - cpuBefore });
      await Bun.sleep(version === KEYSTROKES / 2 ? 450 : 60);
    }
    await connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
    return times;
  }

  const entries = readdirSync(join(folder, "skills"))
    .sort()
    .filter((_, index) => index % 50 === 0)
    .flatMap((name) => [...new Bun.Glob("SKILL.md").scanSync({ cwd: join(folder, "skills", name), absolute: true })]);
  const inSkills: Keystroke[] = [];
  for (const entry of entries) inSkills.push(...(await typeIn(entry)));
  const inManifest = await typeIn(join(folder, MANIFEST));
  const inLarge = [...(await typeIn(join(large, "SKILL.md"))), ...(await typeIn(join(large, "references/1.md")))];
  child.kill();
  for (const [where, keystrokes] of [
    ["SKILL.md", inSkills],
    ["plugin.json", inManifest],
    [`a skill with ${REFERENCES} references`, inLarge],
  ] as const) {
    const times = keystrokes.map(({ ms }) => ms);
    const cpu = keystrokes.map(({ cpuMs }) => cpuMs);
    const inCpu = `; CPU ${median(cpu).toFixed(1)} ms, 95% within ${Math.round(percentile95(cpu))} ms`;
    const note = `${KIND} skills; 95% within ${Math.round(percentile95(times))} ms${median(cpu) > 0 ? inCpu : ""}`;
    yield {
      name: `findings after a keystroke in ${where}, among 1,000 skills`,
      value: median(times),
      unit: "ms",
      target: 30,
      note,
    };
  }
}
