/** Maps in order, with a few jobs begun ahead: the bundler has threads of its own, and memory stays bounded. */
export async function* mapAhead<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const AHEAD = 4;
  const begun = items.slice(0, AHEAD).map(job);
  for (const [index, item] of items.entries()) {
    const result = (await begun.shift()) as Result;
    const next = items[index + AHEAD];
    if (next !== undefined) begun.push(job(next));
    yield [item, result];
  }
}
