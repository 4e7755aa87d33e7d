import { isUtf8 } from "node:buffer";
import { oneLine } from "../core/escape.ts";
import { normalizeTools } from "../skill/allowed-tools.ts";
import { resourceKind } from "../source/resource-path.ts";
import type { ShownSkill } from "../source/show-installed.ts";
import { line, type Reporter } from "./reporter.ts";
import { unavailableLines } from "./unavailable.ts";

export const showReporter: Reporter<ShownSkill> = {
  *text({ skill, resources, file }, { paint: { bold, dim }, say, homePath }) {
    if (file) return yield line.raw(file.bytes);
    const heading = `${bold(oneLine(skill.name))}  ${dim(homePath(skill.path))}`;
    yield line.result(`${heading}\n${oneLine(skill.description)}\n\n${skill.body()}`);
    if (resources.length === 0) return;
    yield line.result(`\n${bold(say({ en: "Files", zh: "文件" }))}`);
    yield line.result(resources.map((path) => `  ${path}`).join("\n"));
  },
  json({ skill, resources, file }, { showPath }) {
    const { name, description, frontmatter } = skill;
    const path = showPath(skill.path);
    if (file) {
      const encoding = isUtf8(file.bytes) ? undefined : "base64";
      return { name, path, file: file.path, content: Buffer.from(file.bytes).toString(encoding), encoding };
    }
    const tools = frontmatter["allowed-tools"] ?? frontmatter.tools;
    return {
      name,
      description,
      path,
      scope: skill.root.scope,
      metadata: frontmatter,
      allowedTools: tools === undefined ? undefined : normalizeTools(tools),
      body: skill.body(),
      resources: resources.map((rel) => ({ kind: resourceKind(rel), rel })),
    };
  },
  notices: unavailableLines,
};
