import { hostCatalog } from "../../catalog/host.ts";
import { isHiddenIn } from "../../hosts/hiding.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import type { Example, RootRule, SiblingSkill } from "../rule.ts";

/** More than any host puts around one skill's name and description. */
const MARKUP_CHARS = 300;

const dishes = (count: number): Example =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `dish-${index}/SKILL.md`,
      `---\nname: dish-${index}\ndescription: ${`Cooks dish ${index}. `.repeat(65).trim()}\n---\n`,
    ]),
  );

export const catalogBudget: RootRule = {
  id: "catalog-budget",
  severity: "info",
  summary: { en: "A root's skills fit into each host's catalog", zh: "同一根目录下的技能应能放进各宿主的技能目录" },
  explanation: {
    en: "Claude Code, Copilot CLI and OpenClaw give the list of skills a fixed room, and past it shorten descriptions or list names only. It is reported once for a root, at its longest description: under `authoring` as a warning in a folder that the host reads, such as `.claude/skills`, and otherwise as an info, since nobody need install them all. `skillz catalog --host ID` shows the list.",
    zh: "Claude Code、Copilot CLI 和 OpenClaw 留给技能列表的空间是固定的，超出后会缩短 description 或只列出名称。每个根目录只在最长的 description 处报告一次：在 `authoring` 预设下且位于宿主会读取的文件夹（如 `.claude/skills`）时是警告，其他情况则是提示，因为未必有人会全部安装。`skillz catalog --host ID` 可查看该列表。",
  },
  examples: { bad: dishes(30), good: dishes(2) },
  field: "description",
  *checkRoot({ path, skills }) {
    const longest = skills.reduce((bound, { description }) => Math.max(bound, description.length), 0);
    const skill = skills.find(({ description }) => description.length === longest);
    const hosts = skill?.hosts.filter((host) => overflows(host, skills)) ?? [];
    if (!skill || hosts.length === 0) return;
    const isRead = (host: HostId): boolean =>
      [...HOSTS[host].projectDirectories, ...HOSTS[host].userDirectories].some(
        (folder) => folder.startsWith(".") && path.endsWith(`/${folder}`),
      );
    yield {
      skill,
      concerns: hosts,
      severity: skill.preset === "authoring" && hosts.some(isRead) ? "warn" : "info",
      message: {
        en: `Together, the ${skills.length} skills of this root overflow the catalog of ${hosts.join(", ")}, so descriptions are cut or left out.`,
        zh: `该根目录下的 ${skills.length} 个技能合在一起超出了 ${hosts.join("、")} 的技能目录容量，部分 description 会被截断或省略。`,
      },
      hint: {
        en: "Shorten the longest descriptions, or install fewer skills.",
        zh: "请缩短最长的几个 description，或减少安装的技能。",
      },
    };
  },
};

function overflows(host: HostId, all: readonly SiblingSkill[]): boolean {
  const { budget, namesOnly } = HOSTS[host].catalog ?? {};
  if (!budget || namesOnly) return false;
  const skills = all.filter((skill) => !isHiddenIn(host, skill));
  const bound = skills.reduce((sum, { description }) => sum + 3 * description.length + MARKUP_CHARS, 0);
  if (bound < budget.chars) return false;
  // If a part overflows then so does the whole, and thousands of skills need not be laid out.
  for (let count = 50; ; count *= 4) {
    if (hostCatalog(host, skills.slice(0, count)).entries.some(({ overBudget }) => overBudget)) return true;
    if (count >= skills.length) return false;
  }
}
