// The default transport to a room: a WebSocket.

import { liveQuery, liveUrl } from "../protocol/api.js";

/** @import { ClientMessage } from "../protocol/types.js" */
/** @import { TabAddress, Transport, TransportListener } from "./reconnect.js" */

/** @param {TabAddress} address */
export const socketUrl = (address) => `${liveUrl(address, "ws").replace(/^http/, "ws")}?${liveQuery(address)}`;

/**
 * @param {TabAddress} address
 * @param {ClientMessage} hello
 * @param {TransportListener} listener
 * @returns {Transport}
 */
export function webSocketTransport(address, hello, listener) {
  /** @type {WebSocket} */
  let socket;
  try {
    socket = address.early?.take(socketUrl(address)) ?? new WebSocket(socketUrl(address));
  } catch {
    // A managed browser may forbid them outright.
    const timer = setTimeout(listener.closed);
    return { send() {}, close: () => clearTimeout(timer) };
  }
  /** @type {Transport["send"]} */
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  socket.binaryType = "arraybuffer";
  const greet = () => {
    listener.alive();
    send(hello);
  };
  if (socket.readyState === WebSocket.OPEN) greet();
  else socket.onopen = greet;
  socket.onmessage = ({ data }) => listener.message(typeof data === "string" ? data : new Uint8Array(data));
  socket.onclose = listener.closed;
  return { send, close: () => Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close() };
}
