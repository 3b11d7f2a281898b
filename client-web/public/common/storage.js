// A browser may forbid storage or run out of it. Nothing stored here is essential, so both errors are ignored.

/** @param {"localStorage" | "sessionStorage"} area */
function store(area) {
  return {
    /**
     * @template T
     * @param {string} name
     * @param {T} fallback
     * @returns {T}
     */
    get(name, fallback) {
      try {
        return JSON.parse(window[area].getItem(`springroom.${name}`) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },

    /** @param {string} prefix */
    names(prefix) {
      try {
        return Object.keys(window[area]).flatMap((key) =>
          key.startsWith(`springroom.${prefix}`) ? key.slice("springroom.".length) : [],
        );
      } catch {
        return [];
      }
    },

    /**
     * @param {string} name
     * @param {unknown} value Null forgets it.
     */
    set(name, value) {
      try {
        // Removed first, so that a value too large to keep does not leave an older one in its place.
        window[area].removeItem(`springroom.${name}`);
        if (value !== null) window[area].setItem(`springroom.${name}`, JSON.stringify(value));
      } catch {}
    },
  };
}

export const deviceStore = store("localStorage");
export const tabStore = store("sessionStorage");

/**
 * A list on this device, with the latest first and the oldest dropped.
 * @template T
 * @param {string} name
 * @param {number} most
 * @param {(item: T) => string} idOf No two items have the same.
 */
export function storedList(name, most, idOf) {
  /** @returns {T[]} */
  const all = () => deviceStore.get(name, []);
  /** @param {string} id */
  const without = (id) => all().filter((item) => idOf(item) !== id);
  return {
    all,
    /** @param {string} id */
    find: (id) => all().find((item) => idOf(item) === id),
    /** @param {T} item */
    remember: (item) => deviceStore.set(name, [item, ...without(idOf(item))].slice(0, most)),
    /** @param {string} id */
    forget: (id) => deviceStore.set(name, without(id)),
  };
}
