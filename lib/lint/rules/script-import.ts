import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { isTestFile } from "../commands/commands.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { climbOf, type PathResolver, pathsOf } from "../content/paths.ts";
import { type PackageDeclarations, type Script, scriptsOf } from "../content/scripts.ts";
import { lineBefore } from "../content/surroundings.ts";
import type { Rule } from "../rule.ts";

const PACKAGE = /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;
const INSTALL =
  /\b(?:npm|pnpm|yarn|bun)(?: +--?[\w-]+(?:[ =][^\s-]\S{0,99})?){0,3} +(?:i|ci|install|add)\b[^\n`]{0,300}/g;
// A line that says so, or a heading, and the list under it.
const REQUIREMENT =
  /(?:\b(?:require(?:s|ments)?|dependenc(?:y|ies)|prerequisites?|installed)\b|依赖|安装).{0,200}(?:\s{1,9}[-*+|] .{1,200}){0,50}/gi;
// Bun counts these among its own modules, and Node does not.
const ONLY_IN_BUN = /^(?:ws|undici)$/;
const ENDINGS = ["", ".js", ".cjs", ".mjs", ".json", ".ts", ".tsx", ".node"];

export const scriptImport: Rule = {
  id: "script-import",
  scope: "content",
  severity: "warn",
  summary: { en: "A script imports only what is shipped", zh: "脚本只导入随技能发布的内容" },
  explanation: {
    en: "`node_modules` does not ship, so a package that you have installed is missing on the user's machine. Nothing is reported where the skill says to install it, or the import is inside `try`. A file outside the skill is fine where it travels with the skill, and a missing file is an error. A package is reported once for a skill.",
    zh: "`node_modules` 不会随技能发布，你本地装好的包在用户的机器上并不存在。如果技能写明了要安装该包，或导入位于 `try` 中，则不会报告。技能之外的文件只要随技能一起分发就没有问题；导入不存在的文件属于错误。同一个包在一个技能中只报告一次。",
  },
  examples: {
    bad: withBody("Run `node scripts/time.mjs`.", { "scripts/time.mjs": 'import ms from "ms";\n' }),
    good: withBody("Run `node scripts/time.mjs`.", { "scripts/time.mjs": 'import { hrtime } from "node:process";\n' }),
  },
  *check(context) {
    const scripts = scriptsOf(context).filter(({ file }) => !isTestFile(file));
    if (scripts.length === 0) return;
    const inventory = inventoryOf(context);
    const told = `${context.manifest.body}\n${context.manifest.data.compatibility ?? ""}`;
    const paths = pathsOf(context);
    const installs = documentsOf(context).flatMap(({ text }) => text.match(INSTALL) ?? []);
    const requirements = Array.from(
      told.matchAll(REQUIREMENT),
      ({ 0: found, index }) => lineBefore(told, index) + found,
    );
    const named = new Set([...installs, ...requirements].join(" ").split(/[^\w@/.-]+|(?<=\w)@|\.(?!\w)/));

    const reported = new Set<string>();

    for (const script of scripts) {
      const isLacking = (specifier: string): boolean => {
        if (specifier.startsWith(".")) return stateOf(script, specifier, paths) !== "present";
        const name = PACKAGE.exec(specifier)?.[0];
        if (!name || (isBuiltin(specifier) && !ONLY_IN_BUN.test(name))) return false;
        if (named.has(name) || inventory.has(`node_modules/${name}`)) return false;
        return !(installs.length > 0 && declares(script.packageJson, name)) && !isDeclaredAround(paths, name);
      };
      for (const { specifier, range, guarded } of script.imports(isLacking)) {
        const isFile = specifier.startsWith(".");
        const cause = isFile ? targetOf(script, specifier) : (PACKAGE.exec(specifier)?.[0] ?? specifier);
        if (guarded || reported.has(cause)) continue;
        reported.add(cause);
        // An agent that meets the error finds the package.json, and installs.
        const isMild =
          context.settings.preset === "recommended" && (declares(script.packageJson, cause) || isToBeCopied(script));
        yield {
          file: script.file,
          range,
          severity: isFile && stateOf(script, specifier, paths) === "missing" ? "error" : isMild ? "info" : "warn",
          message: {
            en: `The script imports ${specifier}, which is not shipped with the skill.`,
            zh: `脚本导入了 ${specifier}，但它不会随技能发布。`,
          },
          hint: isFile
            ? { en: "Put the file in the skill, or correct the path.", zh: "请把该文件放入技能，或更正路径。" }
            : {
                en: "Move the script to src/main.ts so that skillz build bundles it, or say in SKILL.md how to install the package.",
                zh: "请把脚本移到 src/main.ts，由 skillz build 打包；或在 SKILL.md 中写明如何安装该包。",
              },
        };
      }
    }
  },
};

/** TypeScript that exports, and has no sign of being run, is a module for the user's project. */
const isToBeCopied = ({ file, text }: Script): boolean =>
  file.endsWith(".ts") && /^export /m.test(text) && !/^#!|\bprocess\.argv\b/.test(text);

const targetOf = ({ file }: Script, specifier: string): string =>
  posix.join(posix.dirname(file), specifier.replace(/\?.*|\/$/, ""));

/** `elsewhere`: outside the skill, where it stays behind, is made by a build, or cannot be looked for. */
function stateOf(script: Script, specifier: string, paths: PathResolver): "present" | "elsewhere" | "missing" {
  const path = targetOf(script, specifier);
  // TypeScript names the file that a source will become.
  const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
  const states = candidates.map((candidate) => paths.resolve(candidate).state);
  if (states.includes("shipped") || states.includes("travels")) return "present";
  const isUnknown = climbOf(path) > paths.travel.route.length || /\/(?:dist|build|node_modules)\//.test(path);
  return climbOf(path) > 0 && (isUnknown || states.includes("stays-behind")) ? "elsewhere" : "missing";
}

const declares = (declarations: PackageDeclarations | undefined, name: string): boolean =>
  Object.hasOwn({ ...declarations?.dependencies, ...declarations?.devDependencies }, name);

/** A project has its own packages installed, and Node finds them from the skill's folder. */
function isDeclaredAround(paths: PathResolver, name: string): boolean {
  const { kind, root } = paths.travel;
  return kind === "project" && declares(parse(paths.textAt(`${root}/package.json`) ?? ""), name);
}
