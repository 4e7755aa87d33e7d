import { withBody } from "../content/example.ts";
import { runnablePythonOf } from "../python/origins.ts";
import type { Rule } from "../rule.ts";

const withBlock = (line: string) =>
  withBody("Run `uv run scripts/scale.py`.", { "scripts/scale.py": `# /// script\n# ${line}\n# ///\nimport yaml\n` });

export const pythonMetadata: Rule = {
  id: "python-metadata",
  scope: "content",
  severity: "error",
  summary: { en: "A PEP 723 block is well formed", zh: "PEP 723 块格式正确" },
  explanation: {
    en: "`uv run` and `pipx run` refuse a script whose block is broken, or ignore the block and install nothing. It opens with `# /// script`, closes with `# ///`, and holds TOML with the keys `dependencies` and `requires-python`.",
    zh: "如果块有错误，`uv run` 和 `pipx run` 会拒绝运行脚本，或忽略该块而什么都不安装。块以 `# /// script` 开始，以 `# ///` 结束，内容是含有 `dependencies` 和 `requires-python` 键的 TOML。",
  },
  examples: { bad: withBlock("dependencies = [pyyaml]"), good: withBlock('dependencies = ["pyyaml"]') },
  *check(context) {
    for (const { file, metadata } of runnablePythonOf(context)) {
      if (metadata?.problem) yield { file, ...metadata.problem };
    }
  },
};
