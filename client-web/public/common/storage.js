// A browser may forbid storage or run out of it. Nothing kept here is worth failing for, so both are passed over.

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
