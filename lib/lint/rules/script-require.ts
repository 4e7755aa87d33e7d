import { withBody } from "../content/example.ts";
import { scriptsOf } from "../content/scripts.ts";
import type { Rule } from "../rule.ts";

const OWN_REQUIRE = /\bcreateRequire\b|\b(?:const|let|var|function)\s+require\b|\btypeof\s+require\b/;
const SOURCE = 'console.log(require("node:os").EOL.length);\n';

export const scriptRequire: Rule = {
  id: "script-require",
  scope: "content",
  severity: "warn",
  summary: { en: "A script that uses require is a .cjs file", zh: "使用 require 的脚本应为 .cjs 文件" },
  explanation: {
    en: 'Node takes the kind of a `.js` file from the nearest package.json. Installed in a project with `"type": "module"`, the script has no `require` and crashes. Where the skill itself makes the file an ES module, this is an error.',
    zh: 'Node 根据最近的 package.json 判断 `.js` 文件的模块类型。技能装进带有 `"type": "module"` 的项目后，脚本中没有 `require`，会直接崩溃。如果技能自身已使该文件成为 ES 模块，则属于错误。',
  },
  examples: {
    bad: withBody("Run `node scripts/count.js`.", { "scripts/count.js": SOURCE }),
    good: withBody("Run `node scripts/count.cjs`.", { "scripts/count.cjs": SOURCE }),
  },
  *check(context) {
    for (const script of scriptsOf(context)) {
      const { file, text, packageJson } = script;
      const isModule = file.endsWith(".mjs") || packageJson?.type === "module";
      if (!/\.m?js$/.test(file) || (packageJson && !isModule) || OWN_REQUIRE.test(text)) continue;
      const [first] = script.imports((_, form) => form === "require");
      if (!first) continue;
      const renamed = file.replace(/\.m?js$/, ".cjs");
      yield {
        file,
        range: first.range,
        severity: isModule && !first.guarded ? "error" : "warn",
        message: isModule
          ? { en: `${file} is an ES module, which has no require.`, zh: `${file} 是 ES 模块，其中没有 require。` }
          : {
              en: `${file} uses require, which fails in a project with "type": "module".`,
              zh: `${file} 使用了 require，在带有 "type": "module" 的项目中会失败。`,
            },
        hint: {
          en: `Rename it to ${renamed}, or bundle it from src/main.ts with skillz build.`,
          zh: `请将它重命名为 ${renamed}，或通过 skillz build 从 src/main.ts 打包。`,
        },
      };
    }
  },
};
