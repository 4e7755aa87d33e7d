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
];
