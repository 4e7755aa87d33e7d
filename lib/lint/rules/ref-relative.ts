import { withCount } from "../commands/counted.ts";
import { isBackground } from "../content/background.ts";
import { withBody } from "../content/example.ts";
import { entryLinksOf } from "../content/links.ts";
import { pathsOf } from "../content/paths.ts";
import type { Rule } from "../rule.ts";

/** From the root, with no ending, and in no folder that a computer has there. */
const SITE_PAGE = /^\/(?!(?:Users|home|root|mnt|opt|etc|usr|var|tmp)\/)[^.]*$/;

export const refRelative: Rule = {
  id: "ref-relative",
  scope: "content",
  severity: "error",
  summary: { en: "Links to files are relative", zh: "文件链接使用相对路径" },
  explanation: {
    en: "A skill is installed in another place on every machine, so an absolute path leads nowhere. A path from the home folder (`~/`) may hold on some, and is a warning. Under `recommended`, the links of text that was copied from a website, such as `/en/setup`, are one info.",
    zh: "技能在每台机器上的安装位置都不同，绝对路径会失效。从主目录（`~/`）出发的路径在部分机器上可能有效，因此只给出警告。在 `recommended` 预设下，从网站复制来的链接（如 `/en/setup`）合并为一条提示。",
  },
  examples: {
    bad: withBody("See [the units](/Users/me/demo/references/units.md).", { "references/units.md": "Grams.\n" }),
    good: withBody("See [the units](references/units.md).", { "references/units.md": "Grams.\n" }),
  },
  *check(context) {
    const links = entryLinksOf(context).filter(({ absolute }) => absolute);
    const pages = new Set(
      context.settings.preset === "authoring" ? [] : links.filter(({ written }) => SITE_PAGE.test(written)),
    );
    const [page] = pages;
    if (page) {
      const message = {
        en: `The link to ${page.written} starts at the root of a website, and lacks its address.`,
        zh: `链接 ${page.written} 从某个网站的根路径写起，缺少网站地址。`,
      };
      const hint = { en: "Write the full https:// address.", zh: "请写出完整的 https:// 地址。" };
      yield { range: page.pathRange, severity: "info", message: withCount(message, pages.size), hint };
    }
    for (const { written, pathRange } of links.filter((link) => !pages.has(link))) {
      // GitHub takes such a link from the repository's root.
      const paths = pathsOf(context);
      const inRepository = written.startsWith("/") && paths.travel.repository && paths.resolveFromAbove(`.${written}`);
      const isMild = inRepository && isBackground(context, context.manifest.file, pathRange[0], written);
      yield {
        range: pathRange,
        severity: isMild ? "info" : written.startsWith("~") ? "warn" : undefined,
        message: { en: `The link to ${written} is not relative.`, zh: `链接 ${written} 不是相对路径。` },
        hint: {
          en: "Write the path from the skill's folder, or a full https:// address.",
          zh: "请写成从技能文件夹出发的路径，或完整的 https:// 地址。",
        },
      };
    }
  },
};
