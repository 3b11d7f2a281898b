// The top of the dashboard: what the class is called, and who is here.

import { taught, teachersKey } from "../common/stored-classes.js";
import { count } from "../common/text.js";
import { ask } from "../ui/ask.js";
import { byId, setText } from "../ui/dom.js";
import { classNameField } from "./start.js";

/** @import { Dashboard } from "./dashboard.js" */

/** @param {Dashboard} dashboard */
export function buildHeading(dashboard) {
  const { address } = dashboard;
  byId("rename").addEventListener("click", () => rename(dashboard));
  let remembered = "";
  dashboard.watch(({ name, title, code, pupils, trial }) => {
    const here = pupils.filter((pupil) => dashboard.isHere(pupil)).length;
    setText(byId("attendance"), pupils.length ? `${count(pupils.length, "pupil")}, ${here} online` : "No pupils yet");
    if (remembered === `${name}\n${title}`) return;
    remembered = `${name}\n${title}`;
    const heading = name || title || "Untitled class";
    setText(byId("title"), heading);
    setText(byId("subject"), name && title);
    document.title = `${heading} · Springroom`;
    if (!trial) taught.remember({ ...address, code, name, title, visited: Date.now() });
    if (teachersKey(address.id) === address.key) history.replaceState(null, "", location.pathname);
  });
}

/** @param {Dashboard} dashboard */
function rename(dashboard) {
  const { input, element } = classNameField();
  input.value = dashboard.details.name;
  const run = () => dashboard.apply(dashboard.routes.setName(input.value));
  ask("Rename the class", [element], { label: "Save", run });
}
