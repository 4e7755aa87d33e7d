import { dirname } from "node:path";
import { unknownSkill } from "../../lib/compat/clarvis/errors.ts";
import { SkillzError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import { destinationsFor } from "../../lib/install/destinations.ts";
import { uninstallSkill } from "../../lib/install/install.ts";
import { type Context, defineCommand } from "../cli/command.ts";
import { homePath, installedSkills } from "../installed.ts";
import { attempt, outcomeJson, PLACEMENT_FLAGS, placementOptions } from "../placements.ts";

export default defineCommand({
  listed: ["use", 6],
  summary: { en: "Remove a skill that skillz installed", zh: "移除由 skillz 安装的技能" },
  usage: "<name…>",
  flags: PLACEMENT_FLAGS,
  examples: ["skillz uninstall daily-report", "skillz uninstall daily-report --global --dry-run"],
  run(context, names, flags) {
    const { cwd, env, json, terminal } = context;
    const destinations = destinationsFor({ hosts: parseHostIds(flags.host), global: flags.global, cwd, env });
    const dryRun = flags["dry-run"];
    const outcomes = [...new Set(names)].map((name) =>
      attempt(context, name, dryRun, () => {
        const placements = uninstallSkill(name, destinations, placementOptions(context, flags));
        if (placements.length > 0) return placements;
        throw notInstalled(context, name, destinations);
      }),
    );
    if (json) terminal.json({ dryRun, skills: outcomes.map((outcome) => outcomeJson(outcome, context)) });
    return outcomes.every(({ error }) => !error);
  },
});

function notInstalled(context: Context, name: string, destinations: readonly string[]): SkillzError {
  const folders = destinations.map((folder) => homePath(context, folder));
  return new SkillzError(
    "not_installed",
    { en: `"${name}" is not installed in ${folders.join(" or ")}.`, zh: `${folders.join("、")} 中没有安装“${name}”。` },
    { hint: whereabouts(context, name, destinations) },
  );
}

/** `list` shows more than uninstall takes: other folders, and names that are not their folder's. */
function whereabouts(context: Context, name: string, destinations: readonly string[]): Message {
  const { cwd, env } = context;
  const infos = installedSkills(context).skills.map(({ info }) => info);
  const info = infos.find((skill) => skill.name === name);
  if (!info) {
    const names = infos.map((skill) => skill.name);
    return unknownSkill(name, names).hint ?? { en: "See skillz list.", zh: "请查看 skillz list。" };
  }
  const copyIn = (folders: readonly string[]): string | undefined =>
    [info, ...(info.shadowed ?? [])].find(({ dir }) => folders.includes(dirname(dir)))?.dir;
  const advice = (dir: string, { en, zh }: Message): Message => {
    const place = homePath(context, dir);
    return { en: `It is in ${place}: ${en}.`, zh: `它位于 ${place}：${zh}。` };
  };
  const renamed = copyIn(destinations);
  if (renamed) return advice(renamed, { en: "give that folder's name", zh: "请改用该文件夹的名称" });
  const local = copyIn(destinationsFor({ cwd, env }));
  if (local) return advice(local, { en: "leave out --global and --host", zh: "请去掉 --global 和 --host" });
  const global = copyIn(destinationsFor({ cwd, env, global: true }));
  if (global) return advice(global, { en: "pass --global and no --host", zh: "请加上 --global，且不要指定 --host" });
  return advice(info.dir, {
    en: "uninstall takes only what is in .agents/skills or .claude/skills of this folder or of your home folder",
    zh: "uninstall 只处理当前文件夹或主目录下的 .agents/skills 和 .claude/skills",
  });
}
