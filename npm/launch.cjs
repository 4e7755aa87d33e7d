// What the two `skillz` commands that npm installs have in common.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { isatty } = require("node:tty");

const TIDY_UP_MS = 3000;

function say({ en, zh }) {
  const { SKILLZ_LOCALE, LC_ALL, LANG } = process.env;
  // Windows sets no LANG.
  const system = process.platform === "win32" ? Intl.DateTimeFormat().resolvedOptions().locale : "";
  console.error(/^zh/i.test(SKILLZ_LOCALE || LC_ALL || LANG || system) ? zh : en);
}

function fail({ en, zh }) {
  say({ en: `error: ${en}`, zh: `错误：${zh}` });
  process.exitCode = 1;
}

/** Runs the binary in this process's place: the same arguments, streams, signals and end. */
function launch(binary) {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) process.on(signal, forward);
  const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

  function forward(signal) {
    // A terminal sends Ctrl-C to the binary too, which would take a second one as "stop without tidying up".
    if (signal === "SIGINT" && [0, 1, 2].some(isatty)) setTimeout(() => child.kill(signal), TIDY_UP_MS).unref();
    else child.kill(signal);
  }

  child.on("error", ({ code }) => {
    fail({ en: `Cannot run ${binary} (${code}).`, zh: `无法运行 ${binary}（${code}）。` });
  });
  child.on("exit", (code, signal) => {
    for (const name of signals) process.off(name, forward);
    process.exitCode = code ?? 128 + constants.signals[signal];
    if (signal) process.kill(process.pid, signal);
  });
}

module.exports = { fail, launch, say };
