import type { Example } from "../rule.ts";

/** A SKILL.md with no body. */
export const entryFile = (name: string, description: string): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\n`;

const FRONTMATTER = entryFile("demo", "Rescales recipes.");

/** A skill with this body, and these other files. */
export function withBody(body: string, files: Example = {}): Example {
  return { "SKILL.md": `${FRONTMATTER}${body}\n`, ...files };
}
