// The choice of the address in links and QR codes, for a server that is on several networks.

import { deviceStore } from "../common/storage.js";
import { call } from "../protocol/http.js";
import { linkOrigin, pickLinkOrigin } from "../protocol/link-origin.js";
import { el } from "./dom.js";

/** @import { NetworkAddress } from "../protocol/types.js" */

/**
 * Fetches the server's addresses, and goes back to the one that was last picked if the server still has it.
 * @param {string} owner The route of a room or a class.
 * @param {string} key Its host's or teacher's.
 * @param {() => void} [changed] Runs after each pick.
 * @returns {Promise<HTMLElement | "">} Nothing if there is no choice.
 */
export async function addressPicker(owner, key, changed) {
  pickLinkOrigin(location.origin);
  const route = `${owner}/addresses?origin=${encodeURIComponent(location.origin)}`;
  /** @type {NetworkAddress[]} The links are of use without the choice, so a failure is not reported. */
  const addresses = await call("GET", route, { key }).catch(() => []);
  if (addresses.length < 2) return "";
  const offered = (/** @type {string} */ origin) => addresses.find((address) => address.origin === origin);
  pickLinkOrigin((offered(deviceStore.get("address", "")) ?? offered(location.origin) ?? addresses[0]).origin);

  const options = addresses.map(({ origin, interface: name }) =>
    el("option", { value: origin }, `${new URL(origin).hostname} (${name})`),
  );
  const choice = el("select", {}, ...options);
  choice.value = linkOrigin();
  choice.addEventListener("change", () => {
    deviceStore.set("address", choice.value);
    pickLinkOrigin(choice.value);
    changed?.();
  });
  return el("label", { class: "address-picker note" }, "If others cannot connect, try another address:", choice);
}
