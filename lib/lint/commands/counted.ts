// One cause is one finding, which stands at its first place and counts the others.
import { joinSentences, type Message } from "../../core/locale.ts";

export type Group<Item> = readonly [Item, ...Item[]];

export function groupedBy<Item>(items: Iterable<Item>, causeOf: (item: Item) => string): Group<Item>[] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(causeOf(item));
    if (group) group.push(item);
    else groups.set(causeOf(item), [item]);
  }
  return [...groups.values()];
}

export function withCount(message: Message, count: number): Message {
  if (count === 1) return message;
  return joinSentences(message, { en: `The skill has ${count} such places.`, zh: `技能中共有 ${count} 处。` });
}
