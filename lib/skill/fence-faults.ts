import type { Fix } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { type Frontmatter, parseFrontmatter } from "./frontmatter.ts";
import type { SyntaxFault } from "./problems.ts";
import { lineEndOf } from "./yaml-text.ts";

const SHAPE: Message = {
  en: "Start the file with a line ---, then name and description, then another line ---.",
  zh: "文件应以单独一行 --- 开头，接着写 name 和 description，再以单独一行 --- 结束。",
};

/** Frontmatter is looked for this far into a file that does not start with it. */
const NEAR_THE_TOP = 2000;

function problem(message: Message, fix?: Fix, hint = SHAPE): SyntaxFault {
  return { rule: "frontmatter-fence", range: [0, 0], message, hint, fix };
}

/** Says why the file does not start with frontmatter between two fences. */
export function fenceProblem(text: string, parsed: Frontmatter | "missing" | "unclosed"): SyntaxFault {
  if (typeof parsed !== "string") return lateProblem(text, parsed.opensAt, parsed.bodyStart);
  if (parsed === "unclosed") {
    return problem(
      { en: "No line of --- closes the frontmatter.", zh: "frontmatter 缺少结尾的 --- 行。" },
      close(text),
    );
  }
  if (/^---\r(?!\n)/.test(text)) {
    return problem({ en: "The lines end in CR alone.", zh: "文件的换行符是单独的 CR。" }, undefined, {
      en: "Save the file with LF or CRLF line ends.",
      zh: "请以 LF 或 CRLF 换行符保存文件。",
    });
  }
  const top = text.slice(0, NEAR_THE_TOP);
  const [mistyped] = /^(?:[-–—]+|---[ \t]*ya?ml)(?=[ \t]*\r?\n(?:name|description):)/.exec(top) ?? [];
  if (mistyped) {
    return problem(
      { en: `The first line is "${mistyped}", not ---.`, zh: `第一行是“${mistyped}”，而不是 ---。` },
      { edits: [{ range: [0, mistyped.length], text: "---" }] },
    );
  }
  const opensAt = top.search(/^---[ \t]*\r?\n(?:name|description):/m);
  const below = opensAt > 0 ? parseFrontmatter(text.slice(opensAt)) : "missing";
  if (typeof below !== "string") {
    const above = text.slice(0, opensAt);
    if (!/^ *(?:```|~~~)/m.test(above)) return lateProblem(text, opensAt, opensAt + below.bodyStart);
    if (/^\s*(?:```|~~~).*\s*$/.test(above)) {
      const hint = { en: "Remove the code fence around it.", zh: "请去掉外层的代码围栏。" };
      return problem(
        { en: "The frontmatter is inside a code block.", zh: "frontmatter 位于代码块中。" },
        undefined,
        hint,
      );
    }
  }
  return problem({ en: "The file has no frontmatter.", zh: "文件没有 frontmatter。" });
}

/** What stands above the frontmatter moves below it. */
function lateProblem(text: string, opensAt: number, bodyStart: number): SyntaxFault {
  const above = text.slice(0, opensAt).trim();
  const lineEnd = lineEndOf(text);
  const moved = above && (text[bodyStart - 1] === "\n" ? "" : lineEnd) + above + lineEnd;
  return problem(
    above
      ? { en: "Text stands above the opening ---.", zh: "开头的 --- 之前还有其他内容。" }
      : { en: "Blank space stands before the opening ---.", zh: "开头的 --- 之前有空白。" },
    {
      edits: [
        { range: [0, opensAt], text: "" },
        { range: [bodyStart, bodyStart], text: moved },
      ],
    },
    { en: "Make --- the very first line of the file.", zh: "请把 --- 放在文件的第一行。" },
  );
}

/** Closes the frontmatter where its entries plainly end: at a mistyped fence, a heading, or prose after a gap. */
function close(text: string): Fix | undefined {
  const entries = /^\s*---[ \t]*\r?\n(?:(?:[a-z][\w-]*:|[ \t]+[^\s-]|[ \t]*- ).*\r?\n){1,200}/.exec(text)?.[0];
  if (!entries || !/^description:/m.test(entries)) return undefined;
  const [at, rest] = [entries.length, text.slice(entries.length)];
  const [mistyped] = /^[ \t]*(?:[-–—]+|\.\.\.)[ \t]*(?=\r?\n|$)/.exec(rest) ?? [];
  if (mistyped) return { edits: [{ range: [at, at + mistyped.length], text: "---" }] };
  const isBody =
    /^(?:$|#+ |\r?\n)/.test(rest) && !/^(?:[ \t]*\r?\n|#.*\r?\n){0,50}(?:[a-z][\w-]*:|[ \t]+\S)/.test(rest);
  return isBody ? { edits: [{ range: [at, at], text: `---${lineEndOf(text)}` }] } : undefined;
}
