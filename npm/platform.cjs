// Finds the binary of the published package, which is in one optional package for each platform.
const { name, version, optionalDependencies } = require("../package.json");

const hasMusl = () => process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;

/** Gives the `binary`, or the `problem` in both languages. */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;
  let found;
  try {
    found = require(`${wanted}/package.json`).version;
    const file = process.platform === "win32" ? "skillz.exe" : "skillz";
    if (found === version) return { binary: require.resolve(`${wanted}/${file}`) };
  } catch {
    found = undefined;
  }
  const musl = hasMusl();
  if (musl || !(wanted in optionalDependencies)) {
    const here = musl ? `${platform} (musl)` : platform;
    const known = Object.keys(optionalDependencies).map((other) => other.slice(name.length + 1));
    return {
      problem: {
        en: `There is no skillz binary for ${here}. There are ones for ${known.join(", ")}; Linux needs glibc.`,
        zh: `没有适用于 ${here} 的 skillz。支持的平台有 ${known.join("、")}；Linux 需要 glibc。`,
      },
    };
  }
  const state = found ? { en: `is at ${found}`, zh: `版本是 ${found}` } : { en: "is missing", zh: "未安装" };
  return {
    problem: {
      en: `The skillz binary is in the optional package ${wanted}@${version}, which ${state.en}.\n  → Install ${name} again on this machine, without --omit=optional.`,
      zh: `skillz 的可执行文件在可选包 ${wanted}@${version} 中，但该包${state.zh}。\n  → 请在本机重新安装 ${name}，不要使用 --omit=optional。`,
    },
  };
}

module.exports = { findBinary };
