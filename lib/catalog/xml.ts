import type { CatalogEntry } from "./entries.ts";

export interface XmlStyle {
  readonly escape: (text: string) => string;
  /** Before each `<skill>`. */
  readonly indent: string;
}

/** The `<available_skills>` element that most hosts use, with any further lines before its end. */
export function availableSkills(
  entries: readonly CatalogEntry[],
  style: XmlStyle,
  further: readonly string[] = [],
): string {
  const element = (tag: string, text: string | undefined): string =>
    text ? `${style.indent}  <${tag}>${style.escape(text)}</${tag}>\n` : "";
  const skills = entries.map(({ skill, description, location }) => {
    const children = element("name", skill.name) + element("description", description) + element("location", location);
    return `${style.indent}<skill>\n${children}${style.indent}</skill>`;
  });
  return ["<available_skills>", ...skills, ...further, "</available_skills>\n"].join("\n");
}
