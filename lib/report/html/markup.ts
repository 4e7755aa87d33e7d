import { escapeTerminal, escapeXml } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import { TONE_SIGNS, type Tone } from "../check/table.ts";

/** HTML that is safe as it stands. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | Message | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (typeof content !== "object") return escapeXml(escapeTerminal(String(content)));
  if (content instanceof Markup) return content.source;
  if (!("en" in content)) return content.map(render).join("");
  if (content.en === content.zh) return render(content.en);
  return `<span class="en">${render(content.en)}</span><span class="zh" lang="zh-CN">${render(content.zh)}</span>`;
}

/** Every value is text unless it is Markup. A Message is written in both languages, so it cannot go in an attribute. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, " ") + render(values[index])).join(""));
}

/** A sign as well as a colour, for readers who do not see the colour. */
export function badge(tone: Tone, label?: Content): Markup {
  return html`<span class="badge ${tone}"><b role="img" aria-label="${tone}">${TONE_SIGNS[tone]}</b>${label}</span>`;
}

export function table(kind: string, head: readonly Content[], rows: readonly (readonly Content[])[]): Markup {
  return html`<div class="scroll"><table class="${kind}">
    <thead><tr>${head.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map(([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

export function section(id: string, title: Content, body: Content): Markup {
  return html`<section id="${id}"><h2>${title}</h2><div class="card">${body}</div></section>`;
}
