import { hostCatalog } from "../../catalog/host.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import type { Example, Member, RootRule } from "../rule.ts";

/** More than any host puts around one skill's name and description. */
const MARKUP_CHARS = 300;

const skills = (count: number): Example =>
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
    en: "Claude Code, Copilot CLI and OpenClaw give the list of skills a fixed room, and past it shorten descriptions or list names only. It is reported once for a root, at its longest description: as a warning in a folder that the host reads, such as `.claude/skills`, and elsewhere as an info, since nobody need install them all. `skillz catalog --host ID` shows the list.",
    zh: "Claude Code、Copilot CLI 和 OpenClaw 留给技能列表的空间是固定的，超出后会缩短 description 或只列出名称。每个根目录只在最长的 description 处报告一次：位于宿主会读取的文件夹（如 `.claude/skills`）时是警告，其他位置则是提示，因为未必有人会全部安装。`skillz catalog --host ID` 可查看该列表。",
  },
  examples: { bad: skills(10), good: skills(2) },
  *checkRoot({ path, members }) {
    const [member] = [...members].sort((a, b) => b.description.length - a.description.length);
    const losses = (member?.hosts ?? [])
      .map((host) => ({ host, lost: lostIn(host, members) }))
      .filter(({ lost }) => lost > 0);
    if (!member || losses.length === 0) return;
    const isRead = (host: HostId): boolean =>
      [...HOSTS[host].projectDirectories, ...HOSTS[host].userDirectories].some(
        (folder) => folder.startsWith(".") && path.endsWith(`/${folder}`),
      );
    yield {
      member,
      key: "description",
      severity: losses.some(({ host }) => isRead(host)) ? "warn" : "info",
      message: {
        en: `Together, the ${members.length} skills of this root overflow a catalog. Descriptions cut or left out: ${losses.map(({ host, lost }) => `${lost} in ${host}`).join(", ")}.`,
        zh: `该根目录下的 ${members.length} 个技能合在一起超出了技能目录的容量。被截断或省略的 description：${losses.map(({ host, lost }) => `${host} 中 ${lost} 个`).join("、")}。`,
      },
      hint: {
        en: "Shorten the longest descriptions, or install fewer skills.",
        zh: "请缩短最长的几个 description，或减少安装的技能。",
      },
    };
  },
};

function lostIn(host: HostId, members: readonly Member[]): number {
  const { budget, namesOnly } = HOSTS[host].catalog ?? {};
  if (!budget || namesOnly) return 0;
  const most = members.reduce((sum, { description }) => sum + 3 * description.length + MARKUP_CHARS, 0);
  return most < budget.chars ? 0 : hostCatalog(host, members).entries.filter(({ overBudget }) => overBudget).length;
}
