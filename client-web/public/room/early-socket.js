// Hands a WebSocket from `connect.js` to the page's own script. The two are bundled apart and may run in either order,
// so they meet at a global.

import { randomText } from "./identity.js";
import { socketUrl } from "./websocket-transport.js";

/** @import { Address } from "../protocol/http.js" */

/**
 * @typedef {object} EarlySocket
 * @property {string} tab The one in its address.
 * @property {(url: string) => WebSocket | undefined} take Gives the socket if it has this address and is still of use.
 */

const shared = /** @type {{ earlySocket?: EarlySocket | null }} */ (globalThis);

/** @param {Address} address */
export function openEarlySocket(address) {
  if (shared.earlySocket !== undefined) return;
  const tab = randomText();
  /** @type {WebSocket} */
  let socket;
  try {
    socket = new WebSocket(socketUrl({ ...address, tab }));
  } catch {
    // A managed browser may forbid them outright.
    return;
  }
  const close = () => socket.close();
  // Before `hello`, the server says only that it has stopped waiting for one.
  socket.onmessage = close;
  shared.earlySocket = {
    tab,
    take: (url) => (socket.url === url && socket.readyState <= WebSocket.OPEN ? socket : void close()),
  };
}

/** The socket that has been opened, if one has. None is opened after this. */
export function claimEarlySocket() {
  const early = shared.earlySocket ?? undefined;
  shared.earlySocket = null;
  return early;
}
