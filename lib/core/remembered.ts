/** Calls `find` once for each key. */
export function remembered<Result>(find: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, find(key));
    return results.get(key) as Result;
  };
}
