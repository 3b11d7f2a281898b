// An upgraded server no longer has the late parts of a page that was opened before. Such a page reloads itself when it
// needs one, unless that would lose or interrupt something. Then it offers to.

import { tabStore } from "../common/storage.js";
import { isTyping } from "./dom.js";
import { showNotice } from "./notices.js";

/** Whether the server would now give this page another script. The script's name has the hash of all its parts. */
async function isOutdated() {
  const script = document.querySelector("script[type=module]")?.getAttribute("src");
  const response = await fetch(location.href, { cache: "no-store" });
  const page = await response.text();
  // A network's sign-in page lacks the script too, but has no other of ours.
  return response.ok && script && !page.includes(script) && page.includes("/assets/hashed/");
}

/** A page with unsaved work cancels `beforeunload`. */
const isInUse = () =>
  !dispatchEvent(new Event("beforeunload", { cancelable: true })) ||
  isTyping(document.activeElement) ||
  document.querySelector("dialog[open]");

/** @param {import("./notices.js").Notice} notice */
function tell(notice) {
  const notices = document.getElementById("notices");
  if (notices) showNotice(notices, notice);
}

/**
 * @template State
 * @param {object} [page]
 * @param {() => unknown} [page.isBusy] Whether it has something more that a reload would lose.
 * @param {() => State} [page.state] What to carry over a reload.
 * @returns {State | undefined} What was carried over, if this page is the result of such a reload.
 */
export function reloadAfterUpgrade({ isBusy, state } = {}) {
  const name = `upgraded.${location.pathname}`;
  const reload = () => {
    tabStore.set(name, { state: state?.() });
    location.reload();
  };
  // The bundle sends this event.
  addEventListener("importfailed", async () => {
    if (!(await isOutdated().catch(() => false))) return;
    if (!isInUse() && !isBusy?.()) return reload();
    const text = "Springroom has been updated. Some of this page will work again only after a reload.";
    tell({ text, action: { label: "Reload", run: reload } });
  });

  const carried = tabStore.get(name, /** @type {{ state?: State } | null} */ (null));
  tabStore.set(name, null);
  if (carried) tell({ text: "Springroom has been updated, so this page was reloaded." });
  return carried?.state;
}
