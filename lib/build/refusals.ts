// Turns the inputs that may not go into a bundle into diagnostics, each at the import that named it.
import { basename, dirname, resolve } from "node:path";
import type { BuildOutput } from "bun";
import type { Diagnostic } from "../core/diagnostic.ts";
import { lstatIfExists } from "../core/disk.ts";
import type { Message } from "../core/locale.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { importsOf, locateImport } from "./imports.ts";
import type { InputPolicy, InputRefusal } from "./input-policy.ts";
import { type BundleLocation, isOnDisk } from "./sources.ts";

type Refusal = InputRefusal | "binary";

export function refusedInputs(output: BuildOutput, where: BundleLocation, policy: InputPolicy): Diagnostic[] {
  const { root, folder } = where;
  // Bun gives a file that is neither code nor text a second output, named with a hash.
  const binaryNames = output.outputs
    .filter(({ kind }) => kind === "asset")
    .map(({ path }) => basename(path).replace(/-\w+(?=\.[^.]*$|$)/, ""));
  const refusals = new Map<string, Refusal>();
  for (const source of Object.keys(output.metafile?.inputs ?? {}).filter(isOnDisk)) {
    const refusal = policy.refusalOf(resolve(root, source)) ?? (binaryNames.includes(basename(source)) && "binary");
    if (refusal) refusals.set(source, refusal);
  }

  // Nothing is said of the imports in a refused file, since that would show its text.
  const atImports = importsOf(output).flatMap((found) => {
    if (refusals.has(found.importer)) return [];
    const refusal = refusals.get(found.source) ?? refusalOfLink(resolve(root, found.importer), found.specifier);
    return refusal ? [refusalDiagnostic(refusal, found.specifier, locateImport(found, where))] : [];
  });
  if (atImports.length > 0) return atImports;
  return [...refusals].map(([source, refusal]) =>
    refusalDiagnostic(refusal, relativePosix(folder, resolve(root, source))),
  );

  /** A link that is named .env, or is excluded, is refused whatever it leads to. */
  function refusalOfLink(importer: string, specifier: string): InputRefusal | undefined {
    const path = resolve(dirname(importer), specifier);
    const isOwnLink = specifier.startsWith(".") && isWithin(root, path) && lstatIfExists(path)?.isSymbolicLink();
    return isOwnLink ? policy.refusalOf(path) : undefined;
  }
}

/** `name` is the file as its importer wrote it. */
export function refusalDiagnostic(
  refusal: Refusal,
  name: string,
  place: Pick<Diagnostic, "file" | "start"> = { file: BUNDLE_SOURCE },
): Diagnostic {
  return { rule: "bundle-import", severity: "error", ...REFUSAL_TEXTS[refusal](name), ...place };
}

const REFUSAL_TEXTS: Readonly<Record<Refusal, (name: string) => { message: Message; hint: Message }>> = {
  outside: (name) => ({
    message: {
      en: `"${name}" leads out of the skill, its workspace and their installed packages.`,
      zh: `“${name}”指向技能、其工作区及已安装的依赖包之外。`,
    },
    hint: { en: "Move the file inside, or install it as a package.", zh: "请把文件移进来，或将它作为依赖包安装。" },
  }),
  secret: (name) => ({
    message: {
      en: `"${name}" may hold secrets, and would ship inside the bundle.`,
      zh: `“${name}”可能含有机密，会随打包产物一起发布。`,
    },
    hint: { en: "Read secrets at run time, with requireEnv().", zh: "请在运行时用 requireEnv() 读取机密。" },
  }),
  excluded: (name) => ({
    message: {
      en: `"${name}" is covered by build.exclude, but would ship inside the bundle.`,
      zh: `“${name}”已被 build.exclude 排除，却会随打包产物一起发布。`,
    },
    hint: {
      en: "Remove the import. If the script needs the file, move it to src/, which ships only inside the bundle.",
      zh: "请删除该导入。如果脚本需要这个文件，请把它移到 src/，那里的文件只会随打包产物发布。",
    },
  }),
  binary: (name) => ({
    message: {
      en: `"${name}" is neither code nor text, so it cannot go into the bundle.`,
      zh: `“${name}”既不是代码也不是文本，无法打包。`,
    },
    hint: {
      en: 'Keep it in assets/ and read new URL("../assets/…", import.meta.url). If it is text, import it with { type: "text" }.',
      zh: '请把它放进 assets/，并读取 new URL("../assets/…", import.meta.url)。如果是文本，导入时加上 with { type: "text" }。',
    },
  }),
};
