/**
 * Keeps one element in `parent` for each item, in the items' order. One that stays is never moved, so it keeps the
 * focus and a press that has begun. The items that stay must keep their order.
 * @template {{ id: string | number }} T
 * @param {HTMLElement} parent
 * @param {(item: T) => { element: HTMLElement, update: (item: T) => void }} make
 * @returns {(items: T[]) => void}
 */
export function orderedList(parent, make) {
  /** @type {Map<T["id"], ReturnType<typeof make>>} */
  let views = new Map();
  return (items) => {
    const before = views;
    views = new Map(items.map((item) => [item.id, before.get(item.id) ?? make(item)]));
    for (const [id, { element }] of before) if (!views.has(id)) element.remove();
    for (const [index, { element, update }] of [...views.values()].entries()) {
      if (!element.parentNode) parent.insertBefore(element, parent.children[index] ?? null);
      update(items[index]);
    }
  };
}
