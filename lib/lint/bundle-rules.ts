import type { ListedRule } from "./rule.ts";

/** What `skillz build` reports of a skill's script. */
export const BUNDLE_RULES: readonly ListedRule[] = [
  {
    id: "bundle-needed",
    severity: "error",
    summary: { en: "A skill with sources is built before it ships", zh: "带源码的技能必须先构建再发布" },
    explanation: {
      en: "The skill has `src/main.ts`, and would not work without its bundle. Run `skillz build`, and use its output.",
      zh: "该技能含有 `src/main.ts`，缺少打包产物就无法运行。请运行 `skillz build`，并使用其产物。",
    },
  },
  {
    id: "bundle-conflict",
    severity: "error",
    summary: { en: "No file stands in the bundle's place", zh: "打包产物的位置不能被其他文件占用" },
    explanation: {
      en: "`src/main.ts` is bundled into `scripts/main.mjs`, and the skill has a file of that name. Rename it, or remove it.",
      zh: "`src/main.ts` 会被打包为 `scripts/main.mjs`，而技能中已有同名文件。请重命名或删除它。",
    },
  },
  {
    id: "bundle-failed",
    severity: "error",
    summary: { en: "The script compiles", zh: "脚本能够编译" },
    explanation: {
      en: "The bundler met a syntax error, an export that does not exist, or a macro. Macros are refused because a build runs nothing of the skill.",
      zh: "打包时遇到了语法错误、不存在的导出或宏。构建不会执行技能中的任何代码，因此宏会被拒绝。",
    },
  },
  {
    id: "bundle-unresolved",
    severity: "error",
    summary: { en: "Each import is found", zh: "每个导入都能找到" },
    explanation: {
      en: "A file is missing, or a package is not installed. The runtime and the workspace's own packages need no installing.",
      zh: "文件不存在，或依赖包尚未安装。运行时库和工作区自己的包无需安装。",
    },
  },
  {
    id: "bundle-import",
    severity: "error",
    summary: { en: "Each import can go into the bundle", zh: "每个导入都能放进打包产物" },
    explanation: {
      en: "A file lies outside the skill, its workspace and their installed packages, may hold secrets as `.env` and `.git/config` do, is covered by `build.exclude`, or is neither code nor text. It makes no difference whether you or a package imports it. Keep binary files in `assets/`.",
      zh: "文件位于技能、其工作区及已安装的依赖包之外，可能含有机密（如 `.env` 和 `.git/config`），已被 `build.exclude` 排除，或既非代码也非文本。无论由你还是由依赖包导入，结果都一样。二进制文件请放进 `assets/`。",
    },
  },
  {
    id: "bundle-bun",
    severity: "error",
    summary: { en: "The script uses nothing that only Bun has", zh: "脚本不使用 Bun 独有的功能" },
    explanation: {
      en: "skillz bundles with Bun, but Node runs the result, so `Bun.*`, `bun:*` and `import.meta.dir` crash. A use behind `typeof Bun` is accepted.",
      zh: "skillz 用 Bun 打包，但产物由 Node 运行，因此 `Bun.*`、`bun:*` 和 `import.meta.dir` 都会崩溃。先用 `typeof Bun` 检测过的用法可以通过。",
    },
  },
  {
    id: "bundle-node18",
    severity: "error",
    summary: { en: "The script uses nothing newer than Node 18", zh: "脚本不使用比 Node 18 更新的功能" },
    explanation: {
      en: "Newer syntax, modules, exports, globals and methods crash on Node 18. A use behind a test for it, or with a polyfill, is accepted. In a dependency this is a warning, unless the code is sure to be reached.",
      zh: "较新的语法、模块、导出、全局对象和方法在 Node 18 上会崩溃。先做过检测或带有 polyfill 的用法可以通过。在依赖中出现时只是警告，除非该代码必然会被执行。",
    },
  },
  {
    id: "bundle-native",
    severity: "error",
    summary: { en: "The script needs no native addon", zh: "脚本不依赖原生扩展" },
    explanation: {
      en: "Machine code cannot go into one JavaScript file. Use a package that is plain JavaScript. An addon that is loaded in a `try`, with a fallback, is a warning.",
      zh: "机器码无法放进单个 JavaScript 文件。请改用纯 JavaScript 的依赖包。在 `try` 中加载且有后备方案的扩展只会得到警告。",
    },
  },
  {
    id: "bundle-dynamic-import",
    severity: "error",
    summary: { en: "Every module is known when the script is bundled", zh: "打包时就能确定所有模块" },
    explanation: {
      en: "A computed `import()` or `require()`, and anything loaded through `createRequire`, stays out of the bundle and is missing once installed. Where it is meant to load a file of the user's, put `// skillz-disable-next-line bundle-dynamic-import` above it.",
      zh: "运行时计算的 `import()` 或 `require()`，以及通过 `createRequire` 加载的内容，都不会被打包，安装后便找不到。如果本意是加载用户的文件，请在上一行写 `// skillz-disable-next-line bundle-dynamic-import`。",
    },
  },
  {
    id: "bundle-file-path",
    severity: "warn",
    summary: { en: "Paths from the script still lead to their files", zh: "脚本中的相对路径在构建后仍然有效" },
    explanation: {
      en: "In the bundle, `__dirname` and `import.meta.url` mean `scripts/main.mjs` in every source file. This path leads to a file from the source, and to nothing from there.",
      zh: "在打包产物中，每个源文件里的 `__dirname` 和 `import.meta.url` 都指向 `scripts/main.mjs`。该路径从源文件出发能找到文件，从那里出发却找不到。",
    },
  },
  {
    id: "syntax-error",
    severity: "error",
    summary: { en: "Each script parses", zh: "每个脚本都能被解析" },
    explanation: {
      en: "Only `skillz check` reports this. Your own Python, shell and Node parse the scripts that ship, and run none. Examples and templates are left out.",
      zh: "只有 `skillz check` 会报告此项。它用你自己的 Python、shell 和 Node 解析随技能发布的脚本，但不会运行它们。示例和模板不在其列。",
    },
  },
  {
    id: "type-error",
    severity: "error",
    summary: { en: "The sources type-check against Node 18", zh: "源码能通过针对 Node 18 的类型检查" },
    explanation: {
      en: "Only `skillz check` reports this. It uses the skill's own tsconfig.json, with Node 18's types in place of any others.",
      zh: "只有 `skillz check` 会报告此项。它使用技能自己的 tsconfig.json，但以 Node 18 的类型取代其他版本。",
    },
  },
];
