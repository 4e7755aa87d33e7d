import { posix } from "node:path";
import { remembered } from "../../core/remembered.ts";
import { closest } from "../../core/suggest.ts";
import { allAnchorsOf, plainAnchorsOf } from "../content/anchors.ts";
import { documentsOf, guidesOf, TextDocument } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { decodeAddress } from "../content/links.ts";
import { pathsOf } from "../content/paths.ts";
import type { RuleContext } from "../context.ts";
import type { Finding, Rule } from "../rule.ts";

/** An optional Markdown file, and a fragment. */
const ADDRESS = /^([^\s:#]+\.md)?#([^\s#]+)$/i;
const INLINE_ADDRESS = /\]\(([^\s:#()]{0,300}#[^\s)]{1,300})/g;
const OTHER_LINK_FORM = /\]: *[^\s:]{0,300}#|href=["'][^\s:]{0,300}#/;
/** What a browser or GitHub understands without a heading, and what only shows the form of a link. */
const NEEDS_NO_HEADING =
  /^(?:top|readme|l\d+(?:-l?\d+)?|\d+|anchor|link|(?:section|heading)(?:-name)?)$|^[/!:]|[{}<>$=]/;
/** A file with more dead anchors than this was cut from a larger page, and nobody will mend them one by one. */
const MAX_IN_A_REFERENCE = 10;
const MAX_SUGGESTIONS = 50;

export const refAnchor: Rule = {
  id: "ref-anchor",
  scope: "content",
  severity: "warn",
  summary: { en: "The sections that links name exist", zh: "链接指向的章节必须存在" },
  explanation: {
    en: "An agent that is sent to a section which was renamed or removed searches for it in vain. Anchors are made from headings as GitHub makes them, and an HTML id or `{#id}` counts too. One that differs from a heading only in punctuation, a number or a few last words is an info, since an agent still finds it. Under `recommended`, so is a reference's link to itself, since the agent has that page open.",
    zh: "智能体被指向已改名或已删除的章节时，会白白查找。锚点按 GitHub 的方式由标题生成，HTML id 和 `{#id}` 也算。如果锚点与某个标题只差标点、编号或末尾几个词，智能体仍能找到，因此只给出提示。在 `recommended` 预设下，参考文件指向自身的链接也只给出提示，因为智能体已经打开了该页面。",
  },
  examples: {
    bad: withBody("See [the oven](#oven).\n\n## Baking"),
    good: withBody("See [the oven](#baking).\n\n## Baking"),
  },
  *check(context) {
    const anchorsAt = anchorReader(context);
    for (const document of guidesOf(context)) {
      const { file, text } = document;
      if (!text.includes("](#") && !text.includes(".md#") && !text.includes('="#') && !text.includes("]: #")) continue;
      const targetOf = (address: string): [Anchors | undefined, string] => {
        const [, path, fragment] = ADDRESS.exec(address) ?? [];
        if (fragment === undefined || path?.startsWith("/")) return [undefined, ""];
        const anchor = decodeAddress(fragment)
          .toLowerCase()
          .replace(/^user-content-/, "");
        const place = path ? posix.join(posix.dirname(file), decodeAddress(path)) : file;
        return [NEEDS_NO_HEADING.test(anchor) ? undefined : anchorsAt(place), anchor];
      };
      const isDoubtful = (address: string): boolean => {
        const [anchors, anchor] = targetOf(address);
        return anchors !== undefined && !anchors.plain.has(anchor);
      };
      const addresses = Array.from(text.matchAll(INLINE_ADDRESS), ([, address = ""]) => address);
      if (!addresses.some(isDoubtful) && !OTHER_LINK_FORM.test(text)) continue;

      const dead = new Map<string, Finding>();
      for (const { destination: range } of document.markdown.links) {
        const address = text.slice(range[0], range[1]);
        const [anchors, anchor] = targetOf(address);
        if (!anchors || dead.has(address) || anchors.plain.has(anchor) || anchors.all().has(anchor)) continue;
        const finding = { file, range, ...deadAnchor(anchor, anchors, dead.size < MAX_SUGGESTIONS) };
        const isWithinReference = anchors.file === file && file !== context.manifest.file;
        const isMild = isWithinReference && context.settings.preset === "recommended";
        dead.set(address, isMild ? { ...finding, severity: "info" } : finding);
      }
      const isExcerpt = file !== context.manifest.file && dead.size > MAX_IN_A_REFERENCE;
      for (const finding of dead.values()) yield isExcerpt ? { ...finding, severity: "info" } : finding;
    }
  },
};

interface Anchors {
  readonly file: string;
  readonly plain: ReadonlySet<string>;
  all(): ReadonlySet<string>;
}

/** Gives undefined for a file that is missing or empty, which other rules report. */
function anchorReader(context: RuleContext): (path: string) => Anchors | undefined {
  let documents: Map<string, TextDocument> | undefined;
  return remembered((file) => {
    documents ??= new Map(documentsOf(context).map((one) => [one.file, one]));
    const document = documents.get(file) ?? new TextDocument(file, pathsOf(context).textAt(file) ?? "");
    if (document.text === "" || document.text.includes("\0")) return undefined;
    let all: Set<string> | undefined;
    return { file, plain: plainAnchorsOf(document), all: () => (all ??= allAnchorsOf(document)) };
  });
}

const lettersOf = (anchor: string): string => anchor.replace(/^[\d-]+|[^\p{L}\p{N}]/gu, "");

function deadAnchor(anchor: string, { file, all }: Anchors, suggests: boolean): Finding {
  const known = suggests ? [...all()] : [];
  const letters = lettersOf(anchor);
  const alike = known.find((one) => lettersOf(one) === letters) ?? known.find((one) => one.includes(`${anchor}-`));
  const meant = alike ?? closest(anchor, known);
  return {
    severity: alike === undefined ? "warn" : "info",
    message: { en: `${file} has no section #${anchor}.`, zh: `${file} 中没有 #${anchor} 这一章节。` },
    hint: meant
      ? { en: `Did you mean #${meant}?`, zh: `是否想写 #${meant}？` }
      : { en: "Link to a heading that it has, or remove the link.", zh: "请链接到已有的标题，或删除该链接。" },
  };
}
