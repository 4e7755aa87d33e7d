import { SkillzError } from "../../lib/core/errors.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import { destinationsFor } from "../../lib/install/destinations.ts";
import { uninstallSkill } from "../../lib/install/install.ts";
import { defineCommand } from "../command.ts";
import { homePath } from "../installed.ts";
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
        throw notInstalled(
          name,
          destinations.map((folder) => homePath(context, folder)),
        );
      }),
    );
    if (json) terminal.json({ dryRun, skills: outcomes.map((outcome) => outcomeJson(outcome, context)) });
    return outcomes.every(({ error }) => !error);
  },
});

function notInstalled(name: string, folders: readonly string[]): SkillzError {
  return new SkillzError(
    "not_installed",
    { en: `"${name}" is not installed in ${folders.join(" or ")}.`, zh: `${folders.join("、")} 中没有安装“${name}”。` },
    {
      hint: {
        en: "skillz list shows where each skill is. Those under ~ take --global.",
        zh: "skillz list 会显示每个技能的位置。位于 ~ 下的技能需要加 --global。",
      },
    },
  );
}
