// A list of lasting elements whose order may change.

import { keyedList } from "../../ui/dom.js";

/**
 * As `keyedList`, but the elements follow the order of the items. Only those that are out of place are moved, since
 * that takes the focus from them.
 * @template {{ id: string | number }} T
 * @param {HTMLElement} parent
 * @param {(item: T) => { element: HTMLElement, update: (item: T) => void }} make
 * @returns {(items: T[]) => void}
 */
export function orderedList(parent, make) {
  /** @type {HTMLElement[]} */
  let order = [];
  const show = keyedList(parent, (/** @type {T} */ item) => {
    const { element, update } = make(item);
    return {
      element,
      update(item) {
        update(item);
        order.push(element);
      },
    };
  });
  return (items) => {
    order = [];
    show(items);
    let next = parent.firstElementChild;
    for (const element of order) {
      if (element === next) next = next.nextElementSibling;
      else parent.insertBefore(element, next);
    }
  };
}
