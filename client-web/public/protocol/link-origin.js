// The address that the server is asked to put in links for other devices.

/** @type {string | undefined} */
let picked;

/** By default it is the page's own. If that is a loopback one, the server puts its likeliest address in its place. */
export const linkOrigin = () => picked ?? location.origin;

/** @param {string} origin */
export function pickLinkOrigin(origin) {
  picked = origin;
}
