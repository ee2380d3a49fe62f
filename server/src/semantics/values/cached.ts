/** Keeps the results of a pure function. Keys can come from the input, so all are forgotten once there are `most`. */
export function cached<Key, Result>(most: number, compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  let latestKey: Key | undefined;
  let latest: Result | undefined;
  return (key) => {
    if (key === latestKey) return latest as Result;
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= most) results.clear();
      results.set(key, (result = compute(key)));
    }
    latestKey = key;
    return (latest = result);
  };
}
