// `npm run test:real [-- NAME… [-t PATTERN]]`: runs cmd/specs/real/NAME.real.ts, or all of them, in the jail.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { STREAMS_FOLDER } from "../../lib/agent/cli/fixtures/streams.ts";
import { AGENTS_FOLDER, installAgents, programFolders } from "./agents.ts";
import { runInJail } from "./jail.ts";

const project = resolve(import.meta.dir, "../..");
const specs = join(project, "cmd/specs/real");
const agents = AGENTS_FOLDER;

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { t: { type: "string", short: "t" } } });
const known = readdirSync(specs).flatMap((file) => /^(.+)\.real\.ts$/.exec(file)?.[1] ?? []);
const names = positionals.length > 0 ? positionals : known;
for (const name of names) {
  if (!known.includes(name)) fail(`There is no real test "${name}". The tests are ${known.join(", ")}.`);
}
if (!Bun.which("bwrap")) fail("The real agents run only on Linux, in bubblewrap. Install it: apt install bubblewrap");

if (names.includes("agents") && !Bun.which("socat")) fail("Claude Code's sandbox needs socat: apt install socat");

installAgents(agents);

// The jail has no network, so what a test needs from a registry is fetched first, by its NAME.prepare.ts.
for (const script of names.map((name) => join(specs, `${name}.prepare.ts`)).filter((path) => existsSync(path))) {
  const { status } = spawnSync(process.execPath, [script], {
    stdio: "inherit",
    env: { ...process.env, HOSTS: agents },
  });
  if (status !== 0) fail(`${script} failed.`);
}

const files = names.map((name) => join(specs, `${name}.real.ts`));
const isRecording = !!process.env.SKILLZ_TEST_RECORD;
const filter = values.t === undefined ? [] : ["-t", values.t];
process.exit(
  runInJail([process.execPath, "test", "--timeout", "300000", ...filter, ...files], {
    cwd: project,
    visible: [project, realpathSync(join(project, "node_modules")), process.execPath, agents],
    writable: isRecording ? [STREAMS_FOLDER] : [],
    programFolders: programFolders(agents),
    env: { ...(isRecording && { SKILLZ_TEST_RECORD: "1" }), HOSTS: agents, SKILLZ_TEST_JAIL: "1" },
  }),
);
