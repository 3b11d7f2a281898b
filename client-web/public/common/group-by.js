/**
 * Adds an item to its group, which it may be the first of.
 * @template K, T
 * @param {Map<K, T[]>} groups
 * @param {K} key
 * @param {T} item
 */
export function addToGroup(groups, key, item) {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
