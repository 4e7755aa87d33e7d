import type { Message } from "../../core/locale.ts";
import { withBody } from "../content/example.ts";
import type { RuleContext } from "../context.ts";
import { isDeclared, isHintedInScripts, mayComeWithAnother } from "../python/declarations.ts";
import { type TracedImport, tracedImportsOf } from "../python/origins.ts";
import { packageFor } from "../python/packages.ts";
import { unlistedImportsOf } from "../python/unlisted.ts";
import type { Finding, Rule } from "../rule.ts";

const SCRIPT = { "scripts/scale.py": "import yaml\n" };

export const pythonImportUndeclared: Rule = {
  id: "python-import-undeclared",
  scope: "content",
  severity: "warn",
  summary: { en: "The skill names each package that its Python imports", zh: "技能写明了 Python 脚本导入的每个包" },
  explanation: {
    en: "A package that you have installed is missing on the user's machine. Name it in a PEP 723 block, a requirements file, or the skill's own words. A script with a PEP 723 block gets only what that block lists. It is an info where the import is conditional, the script itself says what to install, or another package may bring it.",
    zh: "你本地装好的包在用户的机器上并不存在。请在 PEP 723 块、依赖文件或技能正文中写明。带有 PEP 723 块的脚本只能得到该块列出的包。如果导入是有条件的、脚本自己说明了要安装什么，或其他包可能会带上它，则只作为提示。",
  },
  examples: {
    bad: withBody("Run `python3 scripts/scale.py`.", SCRIPT),
    good: withBody("Run `uv run --with pyyaml scripts/scale.py`.", SCRIPT),
  },
  *check(context) {
    // One finding for each package: the first warning, else the first info.
    const byPackage = new Map<string, Finding>();
    for (const [top, finding] of [...unlisted(context), ...undeclared(context)]) {
      const key = packageFor(top) ?? top;
      const known = byPackage.get(key);
      if (!known || (known.severity === "info" && finding.severity === "warn")) byPackage.set(key, finding);
    }
    yield* byPackage.values();
  },
};

function* unlisted(context: RuleContext): Generator<[string, Finding]> {
  for (const { script, found, isCertain } of unlistedImportsOf(context)) {
    const { top, source, range } = found;
    const message = {
      en: `The PEP 723 block of ${script.file} does not list the package of ${top}, so uv run does not install it.`,
      zh: `${script.file} 的 PEP 723 块没有列出 ${top} 所属的包，因此 uv run 不会安装它。`,
    };
    const command = `uv add --script ${script.file} ${packageFor(top) ?? "PACKAGE"}`;
    const hint = { en: `Run: ${command}`, zh: `请运行：${command}` };
    yield [top, { file: source.file, range, severity: isCertain ? "warn" : "info", message, hint }];
  }
}

function* undeclared(context: RuleContext): Generator<[string, Finding]> {
  const declared = new Map<string, boolean>();
  for (const found of tracedImportsOf(context)) {
    const { top, source, range, origin } = found;
    if (origin.kind !== "package" || source.metadata) continue;
    if (!declared.has(top)) declared.set(top, isDeclared(context, top));
    const need = declared.get(top) ? "optional" : source.needOf(found);
    if (need === "optional") continue;
    const isMild =
      need === "sometimes" || need === "checked" || isHintedInScripts(context, top) || mayComeWithAnother(context, top);
    yield [top, { file: source.file, range, severity: isMild ? "info" : "warn", ...wordingOf(found) }];
  }
}

function wordingOf({ top }: TracedImport): { message: Message; hint: Message } {
  const name = packageFor(top);
  if (name === undefined) {
    return {
      message: {
        en: `The script imports ${top}, which is neither a file of the skill nor a package that it declares.`,
        zh: `脚本导入了 ${top}，但它既不是技能的文件，也不是技能声明过的包。`,
      },
      hint: {
        en: "Put the module in the skill, or name its package in a PEP 723 block, requirements.txt or SKILL.md.",
        zh: "请把该模块放入技能，或在 PEP 723 块、requirements.txt 或 SKILL.md 中写明它所属的包。",
      },
    };
  }
  return {
    message: {
      en: `The script imports ${top}, and the skill does not say that it needs the package ${name}.`,
      zh: `脚本导入了 ${top}，但技能没有写明需要 ${name} 这个包。`,
    },
    hint: {
      en: `Name ${name} in a PEP 723 block, requirements.txt or SKILL.md.`,
      zh: `请在 PEP 723 块、requirements.txt 或 SKILL.md 中写明 ${name}。`,
    },
  };
}
