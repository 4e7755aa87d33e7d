import { oneLine } from "../../core/escape.ts";
import { joinMessages, type Message, plural } from "../../core/locale.ts";
import { hasFailedLayer, LAYER_IDS, type LayerId, type ModelCost, type TestedSkill } from "../../eval/layers.ts";
import { HOSTS } from "../../hosts/table.ts";
import type { View } from "../reporter.ts";
import { tokensWording } from "../trigger/wording.ts";
import { LAYER_TITLES, skillLabeller } from "./table.ts";

const MAX_NAMED_SKILLS = 5;

export function verdictWording(skills: readonly TestedSkill[]): Message {
  const failed = skills.filter(hasFailedLayer).length;
  const skipped = skills.filter(({ layers }) =>
    Object.values(layers).every(({ outcome }) => outcome === "skip"),
  ).length;
  const passed = skills.length - failed - skipped;
  return {
    en: `${plural(skills.length, "skill")}: ${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`,
    zh: `${skills.length} 个技能：${passed} 个通过，${failed} 个未通过${skipped > 0 ? `，${skipped} 个已跳过` : ""}`,
  };
}

/** Layers that were skipped for one reason, for the same skills. */
interface SkipGroup {
  readonly layers: readonly LayerId[];
  readonly reason: Message;
  /** Empty where it is all of them. */
  readonly skills: readonly string[];
}

/** One line for each reason why layers were skipped. Unless `verbose`, that a skill has nothing for a layer is not one. */
export function skippedLayerWordings(skills: readonly TestedSkill[], view: View, verbose = true): Message[] {
  const labelOf = skillLabeller(skills, view);
  const groups = new Map<string, SkipGroup>();
  for (const id of LAYER_IDS) {
    for (const [, members] of Map.groupBy(skills, ({ layers }) => layers[id]?.reason?.en)) {
      const { reason, isEmpty } = members[0]?.layers[id] ?? {};
      if (!reason || (isEmpty && !verbose)) continue;
      const names = members.length === skills.length ? [] : members.map(labelOf);
      const key = JSON.stringify([reason.en, names]);
      groups.set(key, { layers: [...(groups.get(key)?.layers ?? []), id], reason, skills: names });
    }
  }
  return [...groups.values()].map(groupWording);
}

function groupWording({ layers, reason, skills }: SkipGroup): Message {
  const names =
    skills.length > MAX_NAMED_SKILLS
      ? { en: `${skills.length} skills`, zh: `${skills.length} 个技能` }
      : joinMessages(skills.map(oneLine));
  const whom = skills.length === 0 ? { en: "", zh: "" } : { en: ` for ${names.en}`, zh: `（${names.zh}）` };
  const titles = layers.map((id) => LAYER_TITLES[id]);
  return {
    en: `${new Intl.ListFormat("en").format(titles.map(({ en }) => en))} skipped${whom.en}: ${reason.en}`,
    zh: `已跳过“${joinMessages(titles).zh}”${whom.zh}：${reason.zh}`,
  };
}

export function costWording(cost: ModelCost): Message {
  const [{ id, provider }, { en, zh }] = [cost.model, tokensWording(cost)];
  return provider in HOSTS
    ? { en: `${id}: ${en}`, zh: `${id}：${zh}` }
    : { en: `Model ${id}: ${en}`, zh: `模型 ${id}：${zh}` };
}
