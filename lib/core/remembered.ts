/** Calls `find` once for each key. */
export function remembered<Result, Key = string>(find: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, find(key));
    return results.get(key) as Result;
  };
}
