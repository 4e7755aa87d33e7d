import { oneLine } from "../../core/escape.ts";
import { type Message, plural } from "../../core/locale.ts";
import { type Cost, hasFailed, LAYERS, type SkillCheck, type Skip } from "./result.ts";

const NAMED_SKILLS = 5;

export function verdictWording(skills: readonly SkillCheck[]): Message {
  const failed = skills.filter(hasFailed).length;
  const skipped = skills.filter(({ layers }) =>
    Object.values(layers).every(({ outcome }) => outcome === "skip"),
  ).length;
  const passed = skills.length - failed - skipped;
  return {
    en: `${plural(skills.length, "skill")}: ${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`,
    zh: `${skills.length} 个技能：${passed} 个通过，${failed} 个未通过${skipped > 0 ? `，${skipped} 个已跳过` : ""}`,
  };
}

export function skipWording({ layers, reason, skills }: Skip): Message {
  const names = skills.map(oneLine);
  const many = names.length > NAMED_SKILLS;
  const whom = {
    en: names.length === 0 ? "" : ` for ${many ? `${names.length} skills` : names.join(", ")}`,
    zh: names.length === 0 ? "" : `（${many ? `${names.length} 个技能` : names.join("、")}）`,
  };
  return {
    en: `${new Intl.ListFormat("en").format(layers.map((id) => LAYERS[id].en))} skipped${whom.en}: ${reason.en}`,
    zh: `已跳过${layers.map((id) => LAYERS[id].zh).join("、")}${whom.zh}：${reason.zh}`,
  };
}

export function costWording({ model, usage }: Cost): Message {
  const [input, output] = [usage.input.toLocaleString("en"), usage.output.toLocaleString("en")];
  return {
    en: `${model.id}: ${input} tokens in, ${output} out`,
    zh: `${model.id}：输入 ${input} 个 token，输出 ${output} 个`,
  };
}
