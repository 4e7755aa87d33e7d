import { compareHosts, isFailure } from "../../lib/hosts/compare.ts";
import { HOST_IDS, parseHostIds } from "../../lib/hosts/table.ts";
import { openTarget, resolveTargets } from "../../lib/workspace/targets.ts";
import { defineCommand } from "../command.ts";
import { hostsJson, hostsSummary, hostsText } from "../hosts-report.ts";

export default defineCommand({
  listed: ["verify", 2],
  summary: { en: "Show what each agent makes of a skill", zh: "查看每个智能体会如何加载技能" },
  usage: "[target…]",
  flags: {
    host: {
      value: "ID",
      repeatable: true,
      description: { en: `Show only this host: ${HOST_IDS.join(", ")}`, zh: `只显示该宿主：${HOST_IDS.join("、")}` },
    },
  },
  examples: [
    "skillz hosts",
    "skillz hosts ./my-skill --host codex --host copilot",
    "skillz hosts ~/.agents/skills --json",
  ],
  run({ cwd, json, quiet, locale, terminal, showPath }, args, flags) {
    const chosen = parseHostIds(flags.host);
    const hosts = chosen.length > 0 ? chosen : HOST_IDS;
    const skills = resolveTargets(args, cwd).map((target) => {
      const skill = openTarget(target);
      const outcomes = compareHosts(hosts, skill);
      // Every host is shown, but only those that lint targets decide the exit code.
      const targeted = chosen.length > 0 ? chosen : target.config.lint.hosts;
      const fails = outcomes.some((outcome) => targeted.includes(outcome.host) && isFailure(outcome));
      return { path: showPath(target.path), name: skill.name, outcomes, fails };
    });
    const failed = skills.filter(({ fails }) => fails);
    const listed = quiet ? failed : skills;
    if (json) terminal.json({ skills: skills.map((skill) => hostsJson(skill, locale)) });
    else if (listed.length > 0) {
      terminal.print(hostsText(listed, hosts, terminal));
      terminal.print(hostsSummary(skills, failed.length));
    }
    return failed.length === 0;
  },
});
