import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { unknownSkill } from "../../lib/compat/clarvis/errors.ts";
import type { SkillInfo } from "../../lib/compat/clarvis/merge.ts";
import { listResources, resourceOf } from "../../lib/compat/clarvis/resources.ts";
import { SkillzError, toSkillzError, UsageError } from "../../lib/core/errors.ts";
import { oneLine, quoteShell } from "../../lib/core/escape.ts";
import { defineCommand } from "../cli/command.ts";
import { availableSkills, homePath, PLACE_FLAGS, warnOfSkipped } from "../installed.ts";

export default defineCommand({
  listed: ["use", 2],
  summary: { en: "Print an installed skill, or one of its files", zh: "显示已安装的技能或其中的某个文件" },
  usage: "<name> [path]",
  flags: PLACE_FLAGS,
  examples: ["skillz show pdf", "skillz show pdf scripts/extract.py", "skillz show pdf --root ./skills --json"],
  async run(context, [name = "", rel], flags) {
    const { json, terminal, showPath } = context;
    const skills = await availableSkills(context, flags);
    const skill = skills.find(({ info }) => info.name === name);
    if (!skill) {
      const names = skills.map(({ info }) => info.name);
      const { wording, hint = { en: "See skillz list.", zh: "请查看 skillz list。" } } = unknownSkill(name, names);
      throw new UsageError("no_skill", wording, { hint });
    }
    const { info, body } = skill;
    const path = showPath(info.dir);

    if (rel !== undefined) {
      const bytes = readFileSync(fileOf(info, rel));
      const encoding = isUtf8(bytes) ? undefined : "base64";
      if (json) terminal.json({ name, path, file: rel, content: bytes.toString(encoding), encoding });
      else terminal.raw(bytes);
      return true;
    }

    const { resources, findings } = listResources(info, true);
    warnOfSkipped(context, findings);
    if (json) {
      const { description, scope, metadata, allowedTools } = info;
      const files = resources.map(({ kind, rel }) => ({ kind, rel }));
      terminal.json({ name, description, path, scope, metadata, allowedTools, body, resources: files });
      return true;
    }
    const { bold, dim } = terminal.paint;
    terminal.print(`${bold(name)}  ${dim(homePath(context, info.dir))}\n${oneLine(info.description)}\n\n${body}`);
    if (resources.length > 0) {
      terminal.print(`\n${bold(terminal.say({ en: "Files", zh: "文件" }))}`);
      terminal.print(resources.map(({ rel }) => `  ${rel}`).join("\n"));
    }
    return true;
  },
});

function fileOf(skill: SkillInfo, rel: string): string {
  try {
    return resourceOf(skill, rel, true);
  } catch (thrown) {
    const { code, wording, hint } = toSkillzError(thrown);
    const listing = `skillz show ${quoteShell(skill.name)}`;
    throw new SkillzError(code, wording, {
      hint: hint ?? { en: `${listing} lists its files.`, zh: `${listing} 可列出它的文件。` },
    });
  }
}
