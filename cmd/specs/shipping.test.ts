import { describe, expect, test } from "bun:test";
import fs from "node:fs";
import { unzipSync, zipSync } from "fflate";
import { armored, madeUpKey } from "../../lib/skill/fixtures/keys.ts";
import { Scratch, skillText } from "./harness.ts";

const KEY = madeUpKey();
const CANARY = "made-up-canary";
const onLinux = test.skipIf(process.platform !== "linux");
const onPosix = test.skipIf(process.platform === "win32");

const each = (paths, content) => Object.fromEntries(paths.map((path) => [path, content]));
const inDemo = (files) =>
  Object.fromEntries(
    Object.entries({ "SKILL.md": skillText("demo"), ...files }).map(([path, entry]) => [`demo/${path}`, entry]),
  );
const demo = (files) => new Scratch(inDemo(files));
const zipped = (files) =>
  new Scratch({
    "demo.zip": zipSync(
      Object.fromEntries(Object.entries(inDemo(files)).map(([path, text]) => [path, Buffer.from(text)])),
    ),
  });
const config = (build) => ({ ".skillkitrc.json": JSON.stringify({ build }) });
const build = (scratch) => scratch.run(["build", "demo", "--out", "out", "--json"]).json.skills[0];
const findings = (scratch, target = "demo") => scratch.run(["lint", target, "--json"]).json.skills[0].diagnostics;
const INSTALLED = ".agents/skills/demo";

describe("secrets", () => {
  const SECRETS = {
    ...each([".ssh/id_ed25519", "id_rsa", "server.pem", "tls.key"], KEY),
    ...each(
      [
        ...[".aws/credentials", "credentials.json", "token.json", "prod.env", "secrets.yaml", ".yarnrc.yml"],
        ...[".claude/settings.local.json", ".git-credentials", ".pgpass", ".dev.vars", ".secrets", "cert.p12"],
        ...["terraform.tfstate", "assets/.docker/config.json", "assets/client_secret_1.json", ".ENV.production"],
      ],
      CANARY,
    ),
  };
  const HONEST = {
    ...each([".env.example", ".env.local.sample", ".env.template", ".env.dist", "example.env"], "OVEN=\n"),
    ...each(["references/secrets.md", "environment.md", "secrets/README.md", "scripts/credentials.py"], "# Flour\n"),
    "credentials.example.json": "{}",
    "ca.pem": armored("CERTIFICATE", "AAAA\n"),
    "id_rsa.pub": "ssh-rsa AAAA",
    "assets/deck.key": "PK\x03\x04",
    "assets/token.json": '{"red": {"$value": "#f00"}}',
    "assets/tokens.json": '{"gap": 4}',
    "assets/chart/templates/secrets.yaml": "password: {{ .Values.password }}",
    "references/keys.md": armored("RSA PRIVATE KEY", "...\n"),
  };
  const SHIPPED = ["SKILL.md", ...Object.keys(HONEST)].sort();

  test("credential files are left out and named, and their look-alikes ship", () => {
    const scratch = demo({ ...SECRETS, ...HONEST });
    const { stdout } = scratch.run(["build", "demo", "--out", "out"]);
    expect(scratch.list("out/demo")).toEqual(SHIPPED);
    for (const path of Object.keys(SECRETS)) expect(stdout).toContain(path.replace(/^(\.ssh\/|\.aws\/).*/, "$1"));
  });

  test("an archive gets the same treatment", () => {
    const scratch = zipped({ ...SECRETS, ...HONEST });
    scratch.run(["install", "demo.zip"]);
    expect(scratch.list(INSTALLED)).toEqual(SHIPPED);
  });

  test.each([
    ["scripts/run.py", 'open(HERE / "token.json")'],
    ["SKILL.md", `${skillText("demo")}\nThe login is in token.json.\n`],
  ])("a withheld file that %s names is a warning", (file, text) => {
    const found = findings(demo({ "token.json": CANARY, [file]: text }));
    expect(found).toContainEqual(expect.objectContaining({ rule: "ref-not-shipped", severity: "warn", file }));
  });

  test("a key in another file stops the build at its line, whatever lint is told", () => {
    const scratch = demo({ "assets/app.json": `{\n"key": ${JSON.stringify(KEY)}}` });
    const [skill] = scratch.run(["build", "demo", "--out", "out", "--no-lint", "--json"]).json.skills;
    expect(skill.diagnostics).toMatchObject([{ rule: "private-key", file: "assets/app.json", line: 2 }]);
    expect(scratch.exists("out/demo")).toBe(false);
  });

  test.each([
    ["install", "demo"],
    ["store", "save", "demo"],
  ])("a key stops %s too", (...args) => {
    const result = demo({ "notes.txt": KEY }).run(args);
    expect(result.output).toContain("notes.txt holds a private key");
    expect(result.code).toBe(1);
  });

  test("a pattern or a folder in build.include ships no secret", () => {
    const scratch = demo({ "keys/id_rsa": KEY, ".ssh/config": CANARY, ...config({ include: ["keys", "**/*"] }) });
    expect(build(scratch).leftOut.map(({ path }) => path)).toEqual([".ssh/", "keys/id_rsa"]);
  });

  onPosix("an exact name ships one, alone and with its private mode", () => {
    const include = [".ssh/demo", "notes.txt"];
    const scratch = demo({ ...each([...include, ".ssh/other"], KEY), ...config({ include }) });
    fs.chmodSync(scratch.path("demo/.ssh/demo"), 0o600);
    scratch.run(["install", "demo"]);
    expect(scratch.list(INSTALLED)).toEqual([".ssh/demo", "SKILL.md", "notes.txt"]);
    expect(fs.statSync(scratch.path(INSTALLED, ".ssh/demo")).mode & 0o777).toBe(0o600);
  });
});

test("skillz's own reports do not ship, and a file that only has such a name does", () => {
  const scratch = demo({ "assets/skillz.json": "{}" });
  scratch.run(["check", "demo", "--reports", "demo/reports"]);
  expect(build(scratch).leftOut.filter(({ reason }) => reason === "output")).toHaveLength(6);
  expect(scratch.list("out/demo")).toEqual(["SKILL.md", "assets/skillz.json"]);
});

describe("links", () => {
  onPosix("a link into what is private or excluded is left out", () => {
    const scratch = demo({
      ...each([".envs/prod", "drafts/plan.md", "notes/old.md", "keys/id_rsa"], CANARY),
      "a.txt": { link: ".envs/prod" },
      "b.md": { link: "drafts/plan.md" },
      "c.txt": { link: "keys/id_rsa" },
      d: { link: "notes" },
      e: { link: ".envs" },
      ...config({ exclude: ["drafts", "notes/old.md"] }),
    });
    build(scratch);
    expect(scratch.list("out/demo")).toEqual(["SKILL.md"]);
  });

  onPosix("a link to a secret outside the skill stays an error", () => {
    const scratch = demo({ "a.txt": { link: "../.env" } }).write({ ".env": CANARY });
    expect(findings(scratch)).toContainEqual(expect.objectContaining({ rule: "symlink-outside", file: "a.txt" }));
  });

  onPosix("a SKILL.md that is linked from outside is judged, but not stored", () => {
    const scratch = demo({ "SKILL.md": { link: "../outside.md" } }).write({ "outside.md": skillText("Demo") });
    expect(findings(scratch).map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(["symlink-outside", "name-invalid"]),
    );
    expect(scratch.run(["store", "save", "demo"]).code).toBe(1);
    expect(scratch.run(["store", "get", "demo"]).output).not.toContain("Weigh the flour");
  });
});

describe("folders", () => {
  const KEPT = ["SKILL.md", "plot/beds/.gitkeep", "plot/full/a.txt", "plot/paths/.keep"];
  const FILES = each([...KEPT.slice(1), "plot/full/.gitkeep", "plot/paths/.env"], "");

  test("one that holds only .gitkeep survives the build, the zip and an install of the zip", () => {
    const scratch = demo(FILES);
    build(scratch);
    expect(scratch.list("out/demo")).toEqual(KEPT);
    expect(Object.keys(unzipSync(scratch.bytes("out/demo.zip")))).toContain("demo/plot/beds/");
    scratch.run(["install", "out/demo.zip"]);
    expect(scratch.list(INSTALLED)).toEqual(KEPT);
  });

  test("so do assets/ and references/", () => {
    const scratch = demo(each(["assets/.gitkeep", "references/.gitkeep"], ""));
    build(scratch);
    expect(scratch.list("out/demo")).toEqual(["SKILL.md", "assets/.gitkeep", "references/.gitkeep"]);
  });

  test("it survives the store", () => {
    const scratch = demo(FILES);
    scratch.run(["store", "save", "demo"]);
    scratch.run(["install", "store:demo"]);
    expect(scratch.list(INSTALLED)).toEqual(KEPT);
  });

  const ENVIRONMENTS = each(["py/pyvenv.cfg", "py/lib/a.py", "c/conda-meta/history", "a/target/CACHEDIR.TAG"], "");
  const NAMED = ["a/target/", "c/", "py/"].map((path) => ({ path, reason: "tooling" }));

  test("a tool's environment is left out whatever its name", () => {
    expect(build(demo(ENVIRONMENTS)).leftOut).toEqual(NAMED);
  });

  test("and also from an archive", () => {
    const scratch = zipped(ENVIRONMENTS);
    scratch.run(["install", "demo.zip"]);
    expect(scratch.list(INSTALLED)).toEqual(["SKILL.md"]);
  });

  test("a store is left out whatever its name, and another database ships", () => {
    const scratch = demo({ "assets/data.db": Buffer.alloc(4096).fill("SQLite format 3\0", 0, 16) });
    scratch.run(["store", "save", "demo", "--store", "demo/notes"]);
    expect(build(scratch).leftOut).toEqual([{ path: "notes", reason: "store" }]);
  });
});

describe("names", () => {
  test("those that collide or fail on another system get a warning each", () => {
    const scratch = zipped(
      each(["A.md", "a.md", "e\u0301.md", "é.md", "aux.md", "x/a:b?.md", "X", "auxiliary.md"], "# Flour\n"),
    );
    const warned = findings(scratch, "demo.zip").filter(({ rule }) => rule === "file-name");
    expect(warned.map(({ file }) => file).sort()).toEqual(["X", "a.md", "aux.md", "x/a:b?.md", "é.md"]);
  });

  onLinux("one that is not UTF-8 is named, and the rest is built", () => {
    const scratch = demo({ "a.txt": "" });
    fs.writeFileSync(Buffer.concat([Buffer.from(scratch.path("demo/caf")), Buffer.from([0xe9])]), "");
    expect(build(scratch).diagnostics).toContainEqual(
      expect.objectContaining({ rule: "file-name", file: "caf\uFFFD" }),
    );
    expect(scratch.list("out/demo")).toEqual(["SKILL.md", "a.txt"]);
  });

  test.each([513, 30_000])("a path of %d folders is refused in a short message", (depth) => {
    const [finding] = findings(zipped({ [`${"a/".repeat(depth)}b`]: "" }), "demo.zip");
    expect(finding.rule).toBe("limit");
    expect(finding.message.length).toBeLessThan(300);
  });

  onPosix("a pipe that is named like an archive is refused without a wait", () => {
    const scratch = new Scratch();
    scratch.exec("mkfifo", ["demo.zip"]);
    const result = scratch.run(["lint", "demo.zip"]);
    expect(result.output).toContain("a pipe or a device");
  });
});
