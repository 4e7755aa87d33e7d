import { oneLine } from "../../core/escape.ts";
import { HOSTS } from "../../hosts/table.ts";
import type { Field } from "../../skill/frontmatter.ts";
import { fieldOf } from "../../skill/manifest.ts";
import { quoted, remarkAt, replacing } from "../../skill/yaml-text.ts";
import type { RuleContext } from "../context.ts";
import { isAllComment, withFields } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Finding, Rule } from "../rule.ts";

export const descriptionCut: Rule = {
  id: "description-cut",
  scope: "manifest",
  severity: "error",
  summary: { en: "Hosts read the whole description", zh: "宿主必须能读到完整的 description" },
  explanation: {
    en: "In an unquoted value ` #` starts a comment. The YAML is valid, so the rest is lost without a word; `--fix` quotes the value. A `# ` after a sentence's end may be a real comment, so there is no fix for it. Codex also ends the frontmatter at an indented `---`. Claude Code ends it at any `---`, even in a line, and shows 1,536 characters of `description` and `when_to_use` together.",
    zh: "在未加引号的值中，` #` 表示注释开始。YAML 本身有效，所以后面的内容会悄悄丢失；`--fix` 会给值加上引号。句末之后的 `# ` 可能确实是注释，因此不提供自动修复。此外，Codex 遇到带缩进的 `---` 也会结束 frontmatter；Claude Code 遇到任何 `---`（即使在行中）都会结束 frontmatter，且对 `description` 和 `when_to_use` 合计只显示 1536 个字符。",
  },
  examples: {
    bad: withFields("description: Post the menu to #kitchen when lunch is ready."),
    good: withFields('description: "Post the menu to #kitchen when lunch is ready."'),
  },
  *check(context) {
    const field = fieldOf(context.manifest, "description");
    if (!field || field.recovered) return;
    const finding =
      cutAtHash(context, field) ?? cutAtDashes(context) ?? cutByLoader(context, field) ?? cutInCatalog(context);
    if (finding) yield finding;
  },
};

const ending = (text: string): string => (text.length > 60 ? `…${[...text].slice(-50).join("")}` : text);

function cutAtHash(context: RuleContext, field: Field): Finding | undefined {
  const { text, description = "" } = context.manifest;
  const [start, end] = field.valueRange;
  const allComment = isAllComment(context.manifest, field);
  if (!allComment && (field.value === null || /["'|>[{*]/.test(text.charAt(start)))) return undefined;
  const tail = allComment ? /[ \t]*#.*(?:\r?\n[ \t]+#[^\s#].*)*/y : /(?:[ \t]+#.*)?(?:\r?\n[ \t]+#[^\s#].*)*/y;
  tail.lastIndex = end;
  const lost = tail.exec(text)?.[0].trimEnd();
  if (!lost) return undefined;
  const written = text.slice(start, end + lost.length);
  const remark = remarkAt(written);
  const range = [end + lost.indexOf("#"), end + lost.length] as const;
  const seen = ending(oneLine(description));
  const message = allComment
    ? {
        en: "The description starts with #, so YAML takes all of it for a comment.",
        zh: "description 以 # 开头，YAML 会把它整个当作注释。",
      }
    : { en: `" #" starts a comment, so hosts see only "${seen}".`, zh: `“ #”表示注释开始，宿主只能看到“${seen}”。` };
  const isCut = (read: string): boolean => !oneLine(read).includes(oneLine(lost));
  const cuts = context.hostResults.flatMap(({ host, verdict }) =>
    verdict.loads && isCut(verdict.description) ? [host] : [],
  );
  if (remark === end - start) {
    const hint = {
      en: "If that is meant, put the comment on a line of its own. If not, quote the whole value.",
      zh: "如果确实是注释，请把它单独写成一行；否则请给整个值加上引号。",
    };
    return { range, message, hint, cuts };
  }
  const value = remark < 0 ? written : written.slice(0, remark);
  return {
    range,
    message,
    explains: allComment ? "no-description" : "cut-description",
    drops: allComment ? droppedFor(context, ["description-missing", "type"], "description") : [],
    cuts,
    hint: { en: "Put quotes around the whole value.", zh: "请给整个值加上引号。" },
    fix: replacing([start + value.search(/\S/), start + value.length], quoted(value.trimStart())),
  };
}

/** To some hosts `---` closes the frontmatter wherever it stands, which takes the description or a part of it. */
function cutAtDashes({ manifest, hostResults }: RuleContext): Finding | undefined {
  const [start = 0, end = 0] = manifest.frontmatter?.range ?? [];
  const misread = hostResults.filter(({ fidelity }) => fidelity === "cut" || fidelity === "altered");
  if (manifest.problems.length > 0 || !misread.some(({ host }) => HOSTS[host].loader.fences === "next-dashes"))
    return undefined;
  const at = manifest.text.indexOf("---", start);
  if (at < 0 || at >= end) return undefined;
  return {
    range: [at, at + 3],
    cuts: misread
      .filter(({ host, fidelity }) => fidelity === "cut" || HOSTS[host].loader.fences === "next-dashes")
      .map(({ host }) => host),
    message: {
      en: "This --- is taken for the end of the frontmatter, so the description is not read whole.",
      zh: "这里的 --- 会被当作 frontmatter 的结尾，因此 description 无法被完整读取。",
    },
    hint: { en: "Remove it, or write — instead. Quotes do not help.", zh: "请删除它，或改写为 —。加引号没有用。" },
  };
}

function cutByLoader({ manifest, hostResults }: RuleContext, field: Field): Finding | undefined {
  const cut = hostResults.filter(({ fidelity }) => fidelity === "cut");
  const [first] = cut;
  if (!first?.verdict.loads || manifest.problems.length > 0 || typeof field.value !== "string") return undefined;
  const seen = ending(oneLine(first.verdict.description));
  const hasFence = /\n[ \t]+---[ \t]*\r?\n/.test(manifest.text.slice(...field.valueRange));
  return {
    range: field.valueRange,
    cuts: cut.map(({ host }) => host),
    message: { en: `The description is read only as far as "${seen}".`, zh: `description 只被读取到“${seen}”为止。` },
    hint: hasFence
      ? { en: "Remove the line of --- from it.", zh: "请删除其中的 --- 行。" }
      : { en: "Write it on one line, in quotes.", zh: "请把它写成一行，并加上引号。" },
  };
}

function cutInCatalog({ manifest, hosts }: RuleContext): Finding | undefined {
  const field = fieldOf(manifest, "when_to_use");
  if (typeof field?.value !== "string") return undefined;
  const { length } = oneLine(`${manifest.description} - ${field.value}`);
  const limitOf = (host: (typeof hosts)[number]): number =>
    ("when_to_use" in HOSTS[host].extraKeys && HOSTS[host].catalog?.descriptionChars) || Number.POSITIVE_INFINITY;
  const cuts = hosts.filter((host) => length > limitOf(host));
  if (cuts.length === 0) return undefined;
  const limit = Math.min(...cuts.map(limitOf));
  return {
    range: field.valueRange,
    cuts,
    message: {
      en: `description and when_to_use come to ${length} characters, of which ${limit} are shown.`,
      zh: `description 和 when_to_use 合计 ${length} 个字符，只会显示前 ${limit} 个。`,
    },
    hint: { en: "Shorten one of them.", zh: "请缩短其中之一。" },
  };
}
