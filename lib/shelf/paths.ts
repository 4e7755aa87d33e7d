import { SkillzError, toSkillzError } from "../core/errors.ts";
import { assertPath, type Files } from "../core/files.ts";
import { neverContent } from "../skill/shipping.ts";

/** Beyond any path's rules: once exported, a .git folder would be obeyed by git. */
export function assertSkillPath(path: string): void {
  assertPath(path);
  const part = path.split("/").find((name) => neverContent(name) === "tooling");
  if (part === undefined) return;
  throw new SkillzError(
    "invalid_path",
    {
      en: `"${part}" belongs to other tools, and is never part of a skill.`,
      zh: `“${part}”属于其他工具，不能作为技能的一部分。`,
    },
    { hint: { en: "Use a path such as references/api.md.", zh: "请使用形如 references/api.md 的路径。" } },
  );
}

/** The paths that came in with an imported registry were never checked. */
export function assertKeptPaths(id: string, files: Files): void {
  for (const path of files.keys()) {
    try {
      assertSkillPath(path);
    } catch (error) {
      const [shown, { en, zh }] = [JSON.stringify(path), toSkillzError(error).wording];
      const hint = {
        en: `Read ${shown}, delete it from the skill, and save it under another path. Its history stays.`,
        zh: `请先读取 ${shown}，把它从技能中删除，再换一个路径保存。其历史记录会保留。`,
      };
      const wording = {
        en: `"${id}" holds a file that skillz cannot write. ${en}`,
        zh: `“${id}”含有 skillz 无法写入的文件。${zh}`,
      };
      throw new SkillzError("invalid_path", wording, { hint });
    }
  }
}
