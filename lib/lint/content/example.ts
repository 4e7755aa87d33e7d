import type { Example } from "../rule.ts";

const FRONTMATTER = "---\nname: demo\ndescription: Rescales recipes.\n---\n";

/** A skill with this body, and these other files. */
export function withBody(body: string, files: Example = {}): Example {
  return { "SKILL.md": `${FRONTMATTER}${body}\n`, ...files };
}
