import type { Message } from "../../core/locale.ts";
import { withBody } from "../content/example.ts";
import { pathsOf } from "../content/paths.ts";
import type { RuleContext } from "../context.ts";
import { isDeclared } from "../python/declarations.ts";
import { runnablePythonOf, tracedImportsOf } from "../python/origins.ts";
import { pathsAboveSkill } from "../python/search-path.ts";
import type { Finding, Rule } from "../rule.ts";

const BRING_IT: Message = {
  en: "Put it beside the script, or ship both in one plugin.",
  zh: "请把它放到脚本旁边，或把两者放进同一个插件。",
};

const RUN = "Run `python3 scripts/scale.py`.";

export const pythonImportOutside: Rule = {
  id: "python-import-outside",
  scope: "content",
  severity: "warn",
  summary: { en: "Python imports only modules that travel with the skill", zh: "Python 只导入随技能一起分发的模块" },
  explanation: {
    en: "A script that adds a folder outside the skill to `sys.path`, or runs a script there, works in your repository, and fails once the skill is installed alone. Nothing is reported where the module lies in the plugin or project that the skill travels in.",
    zh: "把技能之外的文件夹加入 `sys.path`（或运行那里的脚本）的脚本在你的仓库里能运行，技能被单独安装后就会失败。如果该模块位于技能所属的插件或项目中，则不会报告。",
  },
  examples: {
    bad: withBody(RUN, {
      "scripts/scale.py":
        'import sys\nfrom pathlib import Path\nsys.path.append(str(Path(__file__).parents[2] / "shared"))\nimport kitchen_units\n',
    }),
    good: withBody(RUN, { "scripts/scale.py": "import kitchen_units\n", "scripts/kitchen_units.py": "GRAMS = 28\n" }),
  },
  *check(context) {
    const reported = new Set<string>();
    for (const found of tracedImportsOf(context)) {
      const { top, source, range, origin } = found;
      if (origin.kind !== "added" || reported.has(top)) continue;
      const { state, path } = origin.target;
      const isMissing = state === "missing";
      if (!isMissing && state !== "stays-behind") continue;
      if (source.needOf(found) === "optional" || (isMissing && isDeclared(context, top))) continue;
      reported.add(top);
      yield {
        file: source.file,
        range,
        message: isMissing
          ? {
              en: `The script imports ${top}, which is not in the skill, not declared, and not at ${path}, where sys.path leads.`,
              zh: `脚本导入了 ${top}，但它不在技能中，没有被声明，也不在 sys.path 指向的 ${path}。`,
            }
          : {
              en: `The script imports ${top} from ${path}, which stays behind when the skill is installed.`,
              zh: `脚本从 ${path} 导入 ${top}，但安装技能时不会带上它。`,
            },
        hint: BRING_IT,
      };
    }
    yield* scriptsLeftBehind(context);
  },
};

/** One for a skill. A script that first asks whether a path exists can do without it. */
function* scriptsLeftBehind(context: RuleContext): Generator<Finding> {
  for (const source of runnablePythonOf(context)) {
    for (const { path, range } of pathsAboveSkill(source)) {
      if (!/\.(?:py|sh|[cm]?js)$/.test(path) || pathsOf(context).resolve(path).state !== "stays-behind") continue;
      if (/\.(?:exists|is_?file)\(/.test(source.code.slice(range[1], range[1] + 300))) continue;
      const message = {
        en: `The script needs ${path}, which stays behind when the skill is installed.`,
        zh: `脚本需要 ${path}，但安装技能时不会带上它。`,
      };
      return yield { file: source.file, range, message, hint: BRING_IT };
    }
  }
}
