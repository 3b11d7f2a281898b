// A browser may forbid storage or run out of it. Only `keep` reports that, since all else here is a convenience.

/** @param {"localStorage" | "sessionStorage"} name */
function store(name) {
  // Any site may frame a play page, so there storage counts as forbidden, and the keys in it are out of reach.
  const isFramedPlay = globalThis.location?.pathname.startsWith("/play") && top !== self;
  const area = /** @type {typeof name} */ (isFramedPlay ? "" : name);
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

    /**
     * Stores what must not be lost. If that fails, the older value stays.
     * @param {string} name
     * @param {unknown} value
     * @returns {boolean} Whether it is stored.
     */
    keep(name, value) {
      try {
        window[area].setItem(`springroom.${name}`, JSON.stringify(value));
        return true;
      } catch {
        // A copied scene can fill the storage by itself.
        if (!this.get("clipboard", "")) return false;
        this.set("clipboard", null);
        return this.keep(name, value);
      }
    },
  };
}

export const deviceStore = store("localStorage");
export const tabStore = store("sessionStorage");
