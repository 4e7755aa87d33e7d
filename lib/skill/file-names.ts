// Names that one system allows and another cannot create.
import type { Diagnostic } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { foldersAbove, foldPath } from "../core/paths.ts";

const FORBIDDEN_ON_WINDOWS = /[<>:"|?*]|[. ](?:\/|$)|(?:^|\/)(?:con|prn|aux|nul|com[1-9¹²³]|lpt[1-9¹²³]) *(?:[./]|$)/i;

/** A warning for each of a skill's paths that would fail or collide on macOS or Windows. */
export function fileNameProblems(paths: readonly string[]): Diagnostic[] {
  const problems: Diagnostic[] = [];
  const byFolded = new Map<string, string>();
  for (const path of paths) {
    if (FORBIDDEN_ON_WINDOWS.test(path)) problems.push(forbiddenOnWindows(path));
    const folded = foldPath(path);
    const twin = byFolded.get(folded);
    if (twin === undefined) byFolded.set(folded, path);
    else problems.push(collision(path, twin));
  }
  // Two folders with one name merge, which does no harm. A folder and a file cannot.
  for (const folder of foldersAbove(paths)) {
    const twin = byFolded.get(foldPath(folder));
    if (twin !== undefined) problems.push(collision(twin, `${folder}/`));
  }
  return problems;
}

function warning(file: string, message: Message, hint: Message): Diagnostic {
  return { rule: "file-name", severity: "warn", file, message, hint };
}

function forbiddenOnWindows(path: string): Diagnostic {
  return warning(
    path,
    { en: `Windows cannot create ${path}.`, zh: `Windows 无法创建 ${path}。` },
    {
      en: 'Rename it. Avoid < > : " | ? *, a dot or space at the end, and the names CON, PRN, AUX, NUL, COM1 and LPT1.',
      zh: '请重命名。不要使用 < > : " | ? *，不要以点或空格结尾，也不要使用 CON、PRN、AUX、NUL、COM1、LPT1 等名称。',
    },
  );
}

function collision(path: string, twin: string): Diagnostic {
  const message =
    path.normalize() === twin.normalize()
      ? {
          en: `${path} is there twice, with its accents encoded in two ways. On macOS one would replace the other.`,
          zh: `${path} 出现了两次，只是重音符号的编码不同。在 macOS 上其中一个会覆盖另一个。`,
        }
      : {
          en: `${path} and ${twin} are one name on macOS and Windows, which ignore letter case.`,
          zh: `${path} 与 ${twin} 在不区分大小写的 macOS 和 Windows 上是同一个名字。`,
        };
  return warning(path, message, { en: "Rename one of them.", zh: "请重命名其中一个。" });
}

export function nonUtf8NameProblem(path: string): Diagnostic {
  return warning(
    path,
    { en: `The name of ${path} is not UTF-8, so it is left out.`, zh: `${path} 的名称不是 UTF-8，因此未被包含。` },
    { en: "Rename it, for example with convmv.", zh: "请重命名，例如使用 convmv。" },
  );
}
