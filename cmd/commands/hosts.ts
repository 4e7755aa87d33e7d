import { compareHosts, isFailure } from "../../lib/hosts/compare.ts";
import { HOST_IDS, parseHostIds } from "../../lib/hosts/table.ts";
import { isIgnored } from "../../lib/lint/ignore.ts";
import { nestedTargets } from "../../lib/source/nested-targets.ts";
import { openTarget } from "../../lib/source/open.ts";
import { resolveTargets } from "../../lib/source/targets.ts";
import { defineCommand } from "../cli/command.ts";
import { hostsJson, hostsSummary, hostsText } from "../hosts-report.ts";

export default defineCommand({
  listed: ["verify", 2],
  summary: { en: "Show what each agent makes of a skill", zh: "查看每个智能体会如何加载技能" },
  usage: "[target…]",
  flags: {
    host: {
      value: "ID",
      repeatable: true,
      description: { en: "Show only this host", zh: "只显示该宿主" },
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
    const skills = [];
    const queue = new Map(resolveTargets(args, cwd).map((target) => [target.path, target]));
    for (const target of queue.values()) {
      const skill = openTarget(target);
      const outcomes = compareHosts(hosts, skill);
      // Every host is shown, but only those that lint targets decide the exit code.
      const targeted = chosen.length > 0 ? chosen : target.config.lint.hosts;
      const fails = outcomes.some((outcome) => targeted.includes(outcome.host) && isFailure(outcome));
      skills.push({ path: showPath(target.path), name: skill.name, outcomes, fails });
      for (const nested of nestedTargets(target, skill))
        if (!queue.has(nested.path) && !isIgnored(nested.config.lint)) queue.set(nested.path, nested);
    }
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
