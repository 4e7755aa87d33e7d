import { SkillzError } from "../../core/errors.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { listAdvertised } from "../../shelf/advertised.ts";
import type { Shelf, ShelvedSkill } from "../../shelf/shelf.ts";
import { toValidName } from "../../skill/name.ts";

/** Ignores letter case and spacing only, so two different names stay different. */
const folded = (name: string): string => name.trim().normalize().toLowerCase().replace(/\s+/g, "-");

/** What a new skill is called. May be empty. */
export const normalName = (name: string): string => folded(name).replace(/[^a-z0-9_-]/g, "");

export function chatName({ id, name }: Pick<ShelvedSkill, "id" | "name">): string {
  return name === normalName(name) && toValidName(name) === id ? name : id;
}

/** The skill that has this very name, but for letter case and spaces. No character is dropped to make it fit. */
export function findSkill(shelf: Shelf, name: string): ShelvedSkill | undefined {
  const exact = shelf.open(name);
  if (exact) return exact;
  const wanted = folded(name);
  const [only, other] = shelf.list().filter((entry) => [entry.id, chatName(entry)].map(folded).includes(wanted));
  return only && !other ? shelf.open(only.id) : undefined;
}

/** For reading, a name also finds the skill that it would have created. */
export function findToRead(shelf: Shelf, name: string): ShelvedSkill | undefined {
  return findSkill(shelf, name) ?? findSkill(shelf, normalName(name));
}

const SEE_LISTING = { en: "Use a name from the list of skills.", zh: "请使用技能列表中的名称。" };

export function notFound(shelf: Shelf, name: string): SkillzError {
  const shown = name.slice(0, 100);
  const near = findToRead(shelf, name);
  const meant = near ? chatName(near) : closest(shown, listAdvertised(shelf).map(chatName));
  return new SkillzError(
    "not_found",
    { en: `Skill "${shown}" not found.`, zh: `找不到技能“${shown}”。` },
    { hint: meant === undefined ? SEE_LISTING : didYouMean(meant) },
  );
}
