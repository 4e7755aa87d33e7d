import { describe, expect, test } from "bun:test";
import { filesOf, textOf } from "../../../lib/core/files.ts";
import { version } from "../../../package.json";
import { mainPackage } from "../../../scripts/release/npm-packages.ts";
import { Scratch, SYSTEM_NODE, waitFor } from "../harness.ts";

const PLATFORM = `agent-skillz-${process.platform}-${process.arch}`;
const SHIM = "node_modules/agent-skillz/bin/skillz";

/** The published package, with a script of Node's standing in for the binary. */
function installed(script?: string, platformVersion = version): Scratch {
  const files = [...mainPackage(filesOf([]), filesOf([]))];
  const scratch = new Scratch(
    Object.fromEntries(files.map(([path, file]) => [`node_modules/agent-skillz/${path}`, textOf(file)])),
  );
  if (script === undefined) return scratch;
  return scratch.write({
    [`node_modules/${PLATFORM}/package.json`]: JSON.stringify({ version: platformVersion }),
    [`node_modules/${PLATFORM}/skillz`]: { executable: `#!${SYSTEM_NODE}\n${script}` },
  });
}

async function started(script: string) {
  const running = installed(`${script}; setInterval(() => {}, 1000); console.log("up")`).start([SHIM], {}, "node");
  await waitFor("the binary", () => running.output().includes("up"));
  return running;
}

describe.skipIf(process.platform === "win32")("the npm shim", () => {
  test("passes on arguments, standard input and the exit code", () => {
    const scratch =
      installed(`console.log(JSON.stringify([process.argv.slice(2), require("fs").readFileSync(0, "utf8")]));
      process.exitCode = 7`);
    const args = ["a b", "", "$HOME", "--", "--version", "技能"];
    expect(scratch.exec("node", [SHIM, ...args], { input: "piped" })).toMatchObject({ code: 7, json: [args, "piped"] });
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("passes on %s, and waits", async (signal) => {
    const running = await started(`process.on("${signal}", () => setTimeout(process.exit, 50, 42))`);
    expect((await running.stop(signal)).code).toBe(42);
  });

  test("dies of the signal that the binary died of", async () => {
    const running = await started("");
    await running.stop("SIGTERM");
    expect(running.child.signalCode).toBe("SIGTERM");
  });

  test("Ctrl-C in a terminal reaches the binary once", async () => {
    const scratch = installed(`process.once("SIGINT", () => setTimeout(process.exit, 300, 42));
      setInterval(() => {}, 1000); console.log("up")`);
    let screen = "";
    const child = Bun.spawn(["node", SHIM], {
      cwd: scratch.dir,
      env: scratch.env,
      terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) },
    });
    await waitFor("the binary", () => screen.includes("up"));
    child.terminal.write("\x03");
    expect(await child.exited).toBe(42);
    child.terminal.close();
  });

  test("explains a platform package that is missing or of another version", () => {
    const { code, stderr } = installed().exec("node", [SHIM]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(`${PLATFORM}@${version}, which is missing`)]);
    expect(installed("", "0.0.1").exec("node", [SHIM]).stderr).toContain("which is at 0.0.1");
    expect(installed().exec("node", [SHIM], { env: { SKILLZ_LOCALE: "zh-CN" } }).stderr).toContain("未安装");
  });

  test("explains an unsupported platform", () => {
    const scratch = installed().write({ "riscv.cjs": 'Object.defineProperty(process, "arch", { value: "riscv64" })' });
    expect(scratch.exec("node", ["-r", "./riscv.cjs", SHIM])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/no skillz binary for \w+-riscv64. There are ones for linux-x64, /),
    });
  });

  test.each([
    ["there is no binary", undefined, "npm/11"],
    ["the binary does not run", "process.exit(1)", "npm/11"],
    ["the installer is not npm", "", "yarn/4 npm/?"],
  ])("postinstall keeps the shim when %s", (_, script, agent) => {
    const scratch = installed(script);
    const [files, shim] = [scratch.list(), scratch.read(SHIM)];
    const options = { cwd: "node_modules/agent-skillz", env: { npm_config_user_agent: agent } };
    expect(scratch.exec("node", ["bin/postinstall.cjs"], options)).toMatchObject({ code: 0, output: "" });
    expect([scratch.list(), scratch.read(SHIM)]).toEqual([files, shim]);
  });
});
