// Links the binary over the shim, which saves starting Node on each run. The shim works without this.
const { execFileSync } = require("node:child_process");
const { linkSync, renameSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const { binary } = require("./platform.cjs").findBinary();

// On Windows, and under other package managers, a wrapper may hand the file to Node whatever it holds.
if (binary && process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  const draft = join(__dirname, `.skillz-${process.pid}`);
  try {
    linkSync(binary, draft);
    execFileSync(draft, ["--version"], { stdio: "ignore" });
    renameSync(draft, join(__dirname, "skillz"));
  } catch {
    // The shim stays, and explains what is wrong when it is run.
  }
  rmSync(draft, { force: true });
}
