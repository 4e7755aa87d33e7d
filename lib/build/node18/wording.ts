import type { Message } from "../../core/locale.ts";
import type { RuleId } from "../../core/rule-ids.ts";
import type { Hazard } from "./hazard.ts";
import { isBunOnly } from "./known-apis.ts";

export interface FindingText {
  readonly rule: RuleId;
  readonly message: Message;
  readonly hint: Message;
}

const OTHER_PACKAGE: Message = {
  en: "Use a version or a package that is plain JavaScript for Node 18.",
  zh: "请改用面向 Node 18 的纯 JavaScript 版本或其他依赖包。",
};
const ONLY_IF_REACHED: Message = {
  en: "This fails only if the skill reaches that code, so try it on Node 18.",
  zh: "只有技能执行到这段代码时才会失败，请在 Node 18 上试运行。",
};

/** `dependency` is the package that holds the hazard, where it is not in the author's own code. */
export function hazardWording(
  hazard: Pick<Hazard, "kind" | "name">,
  dependency: string | undefined,
  severity = "error",
): FindingText {
  const { rule, message, hint } = plainWording(hazard);
  const wayOut = severity === "warn" ? ONLY_IF_REACHED : dependency === undefined ? hint : OTHER_PACKAGE;
  return { rule, message: dependency === hazard.name ? message : within(dependency, message), hint: wayOut };
}

function within(dependency: string | undefined, { en, zh }: Message): Message {
  return dependency === undefined
    ? { en, zh }
    : { en: `In the dependency ${dependency}: ${en}`, zh: `依赖 ${dependency} 中：${zh}` };
}

function plainWording({ kind, name }: Pick<Hazard, "kind" | "name">): FindingText {
  if (kind === "native") {
    const message = {
      en: `${name} needs a native addon or program, which cannot go into one JavaScript file.`,
      zh: `${name} 依赖原生扩展或程序，无法打包进单个 JavaScript 文件。`,
    };
    return { rule: "bundle-native", message, hint: OTHER_PACKAGE };
  }
  if (kind === "computed-import") {
    return {
      rule: "bundle-dynamic-import",
      message: {
        en: "The module to load is computed, so it is not in the bundle.",
        zh: "要加载的模块是运行时计算的，不会被打包。",
      },
      hint: {
        en: 'Name each module in full: { a: () => import("./a.ts"), b: () => import("./b.ts") }[choice]()',
        zh: '请写出每个模块的完整名称：{ a: () => import("./a.ts"), b: () => import("./b.ts") }[choice]()',
      },
    };
  }
  if (kind === "syntax") {
    return {
      rule: "bundle-node18",
      message: { en: `Node 18 cannot parse this: ${name}`, zh: `Node 18 无法解析：${name}` },
      hint: { en: "Write it with the syntax of ES2023.", zh: "请改用 ES2023 的语法。" },
    };
  }
  if (kind === "undeclared") {
    return {
      rule: "bundle-node18",
      message: {
        en: `${name} is assigned but never declared, which throws in the built module.`,
        zh: `${name} 未经声明就被赋值，这在构建出的模块中会抛出错误。`,
      },
      hint: { en: "Declare it with let or const.", zh: "请用 let 或 const 声明它。" },
    };
  }
  if (isBunOnly(name)) {
    return {
      rule: "bundle-bun",
      message: {
        en: `${name} does not exist on Node, which runs the built skill.`,
        zh: `构建后的技能由 Node 运行，而 Node 没有 ${name}。`,
      },
      hint: {
        en: "Use Node's own modules, such as node:fs and node:child_process.",
        zh: "请改用 Node 自带的模块，如 node:fs 和 node:child_process。",
      },
    };
  }
  if (kind !== "api" && !name.startsWith("node:")) {
    return {
      rule: "bundle-dynamic-import",
      message: {
        en: `"${name}" is looked for at run time, and is not in the bundle.`,
        zh: `“${name}”要到运行时才查找，不在打包产物中。`,
      },
      hint: {
        en: "Load it with a plain import, and install it if it is a package.",
        zh: "请使用普通的 import 加载；如果是依赖包，请先安装。",
      },
    };
  }
  const shown = name.startsWith(".") ? `${name}()` : name;
  return {
    rule: "bundle-node18",
    message: { en: `Node 18 has no ${shown}.`, zh: `Node 18 没有 ${shown}。` },
    hint: REPLACEMENTS.get(name) ?? {
      en: "Use an older API, or test for this one before you use it.",
      zh: "请改用较早的 API，或在使用前先检测它是否存在。",
    },
  };
}

const write = (code: string): Message => ({ en: `Write: ${code}`, zh: `请改写为：${code}` });

const REPLACEMENTS = new Map([
  ["crypto", write('import { webcrypto as crypto } from "node:crypto"')],
  ["File", write('import { File } from "node:buffer"')],
  [".toSorted", write("[...items].sort()")],
  [".toReversed", write("[...items].reverse()")],
]);

export function missingFileWording(path: string, dependency: string | undefined): FindingText {
  const message = {
    en: `"${path}" is there beside the source, but not beside the built scripts/main.mjs.`,
    zh: `“${path}”相对于源文件存在，但相对于构建出的 scripts/main.mjs 不存在。`,
  };
  const hint = {
    en: 'Import the file, or keep it in assets/ and reach it as "../assets/…", from whichever source file.',
    zh: "请直接 import 该文件，或把它放进 assets/，并在任何源文件中都用“../assets/…”引用。",
  };
  return {
    rule: "bundle-file-path",
    message: within(dependency, message),
    hint: dependency === undefined ? hint : ONLY_IF_REACHED,
  };
}
