import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { captureOutput } from "../testing/index.ts";
import { AuthError, createRouter } from "./index.ts";

const ARGS = {
  s: { type: "string" },
  n: { type: "number" },
  b: { type: "boolean" },
  v: { type: "boolean" },
  tag: { type: "list" },
  j: { type: "json" },
  env: { type: "string", choices: ["staging", "online"] },
  dryRun: { type: "boolean" },
};

async function run(argv, args = ARGS, commonArgs = {}) {
  let call;
  const router = createRouter({ name: "demo", description: "A demo", commonArgs })
    .command({ name: "go", description: "Goes", args, handler: (args, raw) => (call = { name: "go", args, raw }) })
    .command({ name: "list", description: "Lists", handler: (args, raw) => (call = { name: "list", args, raw }) });
  const output = await captureOutput(() => router.run(typeof argv === "string" ? argv.split(" ") : argv));
  return { ...output, ...call };
}

async function refusal(...line) {
  const { stdout, stderr, exitCode, name } = await run(...line);
  expect({ stdout, exitCode, name }).toEqual({ stdout: "", exitCode: 1, name: undefined });
  const { error, ...rest } = JSON.parse(stderr);
  expect(rest).toEqual({ ok: false, code: "USER_INPUT_ERROR" });
  return error;
}

describe("values", () => {
  test.each([
    ["go --n -5", { n: -5 }],
    ["go -n -.5", { n: -0.5 }],
    ["go --n=-1e3", { n: -1000 }],
    ["go --n 0x10", { n: 16 }],
    ["go -s x", { s: "x" }],
    ["go -s=a=b", { s: "a=b" }],
    ["go --s=--n", { s: "--n" }],
    ["go --s=--help", { s: "--help" }],
    ["go --s -created", { s: "-created" }],
    ["go --s - --b", { s: "-", b: true }],
    ["go --s a --s b", { s: "b" }],
    ["go --s list", { s: "list" }],
    ["go --tag a,b --tag=c --tag -1", { tag: ["a,b", "c", "-1"] }],
    ['go --j "123"', { j: "123" }],
    ['go --j "str"', { j: "str" }],
    ["go --j -1", { j: -1 }],
    ["go -bv", { b: true, v: true }],
    ["go --b false --v 1", { b: false, v: true }],
    ["go --b=False", { b: false }],
    ["go --b --no-b", { b: false }],
    ["--b go", { b: true }],
    ["--b false go", { b: false }],
    ["--s list go", { s: "list" }],
    ["--s go go", { s: "go" }],
  ])("%s", async (line, expected) => {
    expect(await run(line)).toMatchObject({ name: "go", exitCode: 0, args: expected, raw: { _: ["go"] } });
  });

  test.each(['"a" or "b"', "'x'", "  padded\n", "- bullet", "--- title", "--two words", ""])(
    "%j arrives as typed",
    async (value) => expect((await run(["go", "--s", value])).args.s).toBe(value),
  );

  test.each([
    ["go --n", "--n needs a value"],
    ["go --n=", 'must be a number, but got ""'],
    [["go", "--n", " "], "must be a number"],
    ["go --n Infinity", "must be a number"],
    ["go --n -Infinity", "must be a number"],
    ["go --n 5px", "must be a number"],
    ["go --n 7300000000000000001", "held exactly"],
    ["go --n 1 --n 2", "only once"],
    ["go --j 1 --j 2", "only once"],
    ["go --j {", "--j must be valid JSON"],
    ["go --tag", "--tag needs a value"],
    ["go --s --b", "--s=VALUE"],
    ["go --s -v", "--s needs a value"],
    ["go --s --typo", "--s needs a value"],
    ["go --s -- x", "--s needs a value"],
    ["go --b no", 'but got "no"'],
    ["go --b=", "true, false, 1 or 0"],
    ["go --no-b=true", "takes no value"],
    ["go --env onlien", 'one of staging, online, but got "onlien". Did you mean online?'],
  ])("refuses %j", async (line, message) => expect(await refusal(line)).toContain(message));

  test("choices apply to each item of a list", async () => {
    expect(await refusal("go --t a --t z", { t: { type: "list", choices: ["a", "b"] } })).toContain('got "z"');
  });

  test("everything after -- is positional, as is a negative number", async () => {
    expect((await run("go -5 - --b -- --help --s --")).raw).toEqual({
      _: ["go", "-5", "-", "--help", "--s", "--"],
      b: true,
    });
  });
});

describe("omitted arguments", () => {
  test("are empty, and only raw tells them from given ones", async () => {
    const omitted = await run("go");
    const given = await run("go --n 0 --s= --no-dry-run");
    expect(omitted.args).toEqual({ s: "", n: 0, b: false, v: false, tag: [], j: undefined, env: "", dryRun: false });
    expect(given.args).toEqual(omitted.args);
    expect(omitted.raw).toStrictEqual({ _: ["go"] });
    expect(given.raw).toStrictEqual({ _: ["go"], n: "0", s: "", dryRun: false });
  });

  test("take their default, which a handler cannot change for the next run", async () => {
    const args = { tag: { type: "list", default: ["a"] }, n: { type: "number", default: 7 } };
    (await run("go", args)).args.tag.push("b");
    expect((await run("go", args)).args).toEqual({ tag: ["a"], n: 7 });
  });

  test("are all named when required, default or not", async () => {
    const args = { a: { type: "string", required: true, default: "x" } };
    const common = { token: { type: "string", required: true } };
    expect(await refusal("go", args, common)).toBe("Missing required arguments: --token, --a");
    expect((await run("--token= go --a=", args, common)).args).toEqual({ token: "", a: "" });
  });

  test("a command's declaration replaces the common one", async () => {
    const common = { n: { type: "string", required: true } };
    expect((await run("go", { n: { type: "number" } }, common)).args).toEqual({ n: 0 });
  });
});

describe("names", () => {
  test.each([
    ["dryRun", "--dry-run", true],
    ["dryRun", "--dryRun", true],
    ["dry-run", "--dry-run", true],
    ["dry-run", "--dryRun", true],
    ["dry_run", "--dry-run", true],
    ["userIDs", "--user-ids", true],
    ["apiURLPath", "--api-url-path", true],
    ["no-cache", "--no-cache", true],
    ["noCache", "--no-cache", true],
    ["cache", "--no-cache", false],
    ["h", "-h", true],
    ["help", "--help", true],
  ])("%s is set by %s", async (name, flag, value) => {
    const { args } = await run(["go", flag], { [name]: { type: "boolean", default: !value } });
    expect(args).toEqual({ [name]: value });
  });

  test.each([
    ["go --dry-rn", "Unknown flag --dry-rn. Did you mean --dry-run?"],
    ["go --dryrun", "Did you mean --dryRun?"],
    ["go --dry", "Did you mean --dry-run?"],
    ["go --no-dry-rn", "Did you mean --no-dry-run?"],
    ["go --tga=x", "Did you mean --tag?"],
    ["go -env online", "Did you mean --env?"],
    ["go -V", "Unknown flag -V. Did you mean --v?"],
    ["go -x", "Flags: --s, --n, --b, --v, --tag, --j, --env, --dry-run, --help."],
    ["go --no-s", "Unknown flag --no-s"],
    [["go", "--n 5"], "Unknown flag --n 5"],
    ["--tga x go", "Did you mean --tag?"],
    ["list --b", "Unknown flag --b"],
    ["lsit", 'Unknown command "lsit". Did you mean list? Commands: go, list.'],
    ["--b og --n 1", "Did you mean go?"],
    ["deploy --help", 'Unknown command "deploy". Commands: go, list.'],
    ["--s x", "Missing command. Commands: go, list."],
  ])("%j is answered with the way out", async (line, message) => expect(await refusal(line)).toContain(message));

  test.each(["__proto__", "constructor", "toString"])("%s is a name like any other", async (name) => {
    expect(await refusal([name])).toContain("Unknown command");
    expect(await refusal(["go", `--${name}=x`])).toContain("Unknown flag");
    const args = { [name]: { type: "string" } };
    expect(Object.entries((await run(["go", `--${name}=x`], args)).args)).toEqual([[name, "x"]]);
    expect((await run("go", args)).raw[name]).toBeUndefined();
  });
});

describe("help", () => {
  test.each([[[]], [["--help"]], [["-h"]]])("%j lists the commands on stderr", async (line) => {
    const { stdout, stderr, exitCode } = await run(line, ARGS, { token: { type: "string", required: true } });
    expect({ stdout, exitCode }).toEqual({ stdout: "", exitCode: 0 });
    expect(stderr).toMatch(/^demo — A demo\n.*go {4}Goes\n {2}list {2}Lists\n.*--token <string> +\[required\]/s);
  });

  test.each(["go --help", "go --help x", "--help go", "-h go", "go --s --help", "go --typo -h", "go -bh"])(
    "%s describes the command and does not run it",
    async (line) => {
      const { stderr, exitCode, name } = await run(line);
      expect({ exitCode, name }).toEqual({ exitCode: 0, name: undefined });
      expect(stderr).toMatch(/^demo go — Goes.*one of: staging, online.*--dry-run, --dryRun <boolean>/s);
    },
  );

  test("shows a number's default but not a text's, which may be a secret", async () => {
    const { stderr } = await run("go -h", { n: { type: "number", default: 9 }, t: { type: "string", default: "pw1" } });
    expect(stderr).toContain("(default: 9)");
    expect(stderr).not.toContain("pw1");
  });
});

test("what a handler throws becomes JSON and exit code 1", async () => {
  const handler = () => Promise.reject(new AuthError("expired"));
  const router = createRouter({ name: "demo" }).command({ name: "go", description: "", handler });
  expect(await captureOutput(() => router.run(["go"]))).toMatchObject({
    stderr: '{"ok":false,"code":"AUTH_ERROR","error":"expired"}\n',
    exitCode: 1,
  });
});

describe("properties", () => {
  const settings = { seed: 1, numRuns: 500 };
  const pieces = fc.constantFrom(
    "-",
    "--",
    "=",
    " ",
    "\n",
    '"',
    "no-",
    "go",
    "list",
    "5",
    "true",
    ...Object.keys(ARGS),
  );
  const word = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces, maxLength: 3 }));

  test("any values survive, wherever the command stands", async () => {
    const number = fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map((n) => n + 0);
    const values = fc.record({ s: word, n: number, b: fc.boolean(), tag: fc.array(word), j: fc.json() });
    const property = fc.asyncProperty(values, fc.nat(5), fc.array(word), async ({ s, n, b, tag, j }, at, rest) => {
      const flags = [[`--s=${s}`], ["--n", `${n}`], ["--b", `${b}`], tag.map((t) => `--tag=${t}`), ["--j", j]];
      const { args, raw } = await run([...flags.toSpliced(at, 0, ["go"]).flat(), "--", ...rest]);
      expect([args.s, args.n, args.b, args.tag, args.j]).toEqual([s, n, b, tag, JSON.parse(j)]);
      expect(raw._).toEqual(["go", ...rest]);
    });
    await fc.assert(property, settings);
  });

  test("a value in its own word arrives unchanged or the command does not run", async () => {
    const property = fc.asyncProperty(word, async (value) => {
      const { args } = await run(["go", "--s", value]);
      if (args || !value.startsWith("-")) expect(args.s).toBe(value);
    });
    await fc.assert(property, settings);
  });

  test("any line runs a command, prints help or is refused as user input", async () => {
    const property = fc.asyncProperty(fc.array(word), fc.nat(3), async (words, at) => {
      const { name, stderr, exitCode } = await run(words.toSpliced(at, 0, "go"));
      if (name) expect([stderr, exitCode]).toEqual(["", 0]);
      else if (exitCode === 0) expect(stderr).toContain("Usage:");
      else expect(JSON.parse(stderr).code).toBe("USER_INPUT_ERROR");
    });
    await fc.assert(property, settings);
  });
});
