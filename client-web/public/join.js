// The page on which pupils join a class: /join, or /join#CODE from the QR code.

import { applyTheme } from "./common/preferences.js";
import { attended } from "./common/stored-classes.js";
import { dateOf, explain } from "./common/text.js";
import { forgetUnsentAnswers } from "./lesson/unsent-answers.js";
import { joinClass } from "./protocol/classes.js";
import { hasStatus } from "./protocol/http.js";
import { button, byId, el, setText } from "./ui/dom.js";
import { icon } from "./ui/icons.js";

/** @import { Joining } from "./protocol/types.js" */

const MAX_OFFERED = 4;
const [code, name] = ["code", "name"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));

/** @param {string} typed */
const plainCode = (typed) => typed.replace(/[\s-]/g, "").toUpperCase();
/** @param {Joining} place */
const pupilOf = ({ code, name }) => `${code} ${name.toLowerCase()}`;
/** @param {Joining} pupil One who was removed and joined again has several. The latest comes first. */
const placesOf = (pupil) => attended.all().filter((place) => pupilOf(place) === pupilOf(pupil));

/** The places on this device that the link may lead to, one for each pupil. */
function candidates() {
  const places = attended.all().filter((place) => place.code.startsWith(plainCode(location.hash.slice(1))));
  const seen = new Set();
  return places.filter((place) => !seen.has(pupilOf(place)) && seen.add(pupilOf(place)));
}

/** @param {Joining} joining */
async function join(joining) {
  if (document.body.classList.contains("busy")) return;
  document.body.classList.add("busy");
  byId("problem").hidden = true;
  try {
    const place = await joinClass(joining);
    attended.remember({ key: place.key, code: joining.code, name: joining.name, visited: Date.now() });
    location.assign(`/r/${place.room}#${place.key}`);
  } catch (error) {
    document.body.classList.remove("busy");
    byId("problem").hidden = false;
    setText(byId("problem"), explain(error));
    (hasStatus(error, 404) ? code : name).focus();
  }
}

// A device may be shared, so nobody is sent on as its last user without saying so.
function showPlaces() {
  const items = candidates()
    .slice(0, MAX_OFFERED)
    .map(({ key, code, name, visited }) => {
      const forget = () => {
        for (const place of placesOf({ code, name })) {
          attended.forget(place.key);
          forgetUnsentAnswers(place.key);
        }
        showPlaces();
      };
      const words = [
        el("strong", {}, "Continue as ", el("bdi", {}, name)),
        el("small", {}, `${code} · ${dateOf(visited)}`),
      ];
      return el(
        "li",
        {},
        button({ class: "place", onclick: () => join({ code, name, key }) }, ...words),
        button({ "aria-label": `Forget ${name}`, title: "Forget on this device", onclick: forget }, icon("close")),
      );
    });
  byId("places").replaceChildren(...items);
  byId("returning").hidden = items.length === 0;
}

function start() {
  document.body.classList.remove("busy");
  code.value = plainCode(location.hash.slice(1)) || code.value;
  name.value = "";
  showPlaces();
  (byId("places").querySelector("button") ?? (code.value ? name : code)).focus();
}

applyTheme();
byId("joining").addEventListener("submit", (event) => {
  event.preventDefault();
  const joining = { code: plainCode(code.value), name: name.value.trim() };
  join({ ...joining, key: placesOf(joining)[0]?.key });
});
// Also when Back brings the page out of the browser's cache.
for (const type of ["pageshow", "hashchange"]) addEventListener(type, start);
