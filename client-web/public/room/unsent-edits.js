// Keeps unanswered edits on the device while a page is offline or hidden, since it may be closed or killed. The next
// page to open the same link takes them over, with the `tab` that they were numbered under, so each still applies once.

import { deviceStore } from "../common/storage.js";
import { referencesOf } from "../scene/kinds.js";
import { linkOf, randomText } from "./identity.js";
import { lastIdOf, targetsOf } from "./stale-edits.js";
import { partsOf } from "./targets.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Settings } from "../protocol/types.js" */
/** @import { SceneObject } from "../scene/scene.js" */
/** @import { SavedOutbox } from "./outbox.js" */
/** @import { Seen } from "./stale-edits.js" */
/** @typedef {{ tab: string, outbox: SavedOutbox, running: boolean, settings: Settings, objects: SceneObject[] }} Kept */

/** In characters. More might leave the browser no room for a key. */
const LONGEST = 500_000;
/** More are too long whatever they are, which would take seconds to find out. */
const MOST_OBJECTS = LONGEST / 50;

export class UnsentEdits {
  #prefix;
  #name;
  #isKept = false;

  /** @param {Address} address */
  constructor(address) {
    this.#prefix = `unsent.${linkOf(address)}.`;
    this.#name = this.#prefix + randomText();
  }

  /** Whether another page has taken over what this one kept. */
  get wasTaken() {
    return this.#isKept && !deviceStore.get(this.#name, null);
  }

  /** Takes what another page kept, if any did. */
  take() {
    const [name] = deviceStore.names(this.#prefix);
    const kept = name && deviceStore.get(name, /** @type {Kept | null} */ (null));
    if (!kept) return null;
    deviceStore.set(name, null);
    const { tab, outbox, running, settings, objects } = kept;
    const byId = new Map(objects.map((object) => [object.id, object]));
    /** @type {Seen} */
    const seen = { status: { running }, scene: { settings, get: (id) => byId.get(id), all: () => objects } };
    return { tab, outbox, seen };
  }

  /**
   * @param {string} tab
   * @param {SavedOutbox} outbox
   * @param {Seen} seen Enough of it is kept to tell later whether an edit has become stale.
   */
  keep(tab, outbox, { scene, status }) {
    if (outbox.entries.length === 0) return this.forget();
    const targets = new Set(outbox.entries.flatMap(({ command }) => partsOf(command).flatMap(targetsOf))).add(
      lastIdOf(scene),
    );
    const isTarget = (/** @type {number} */ id) => targets.has(id);
    const objects = scene
      .all()
      .filter((object) => isTarget(object.id) || referencesOf(object.objectKind, object).some(isTarget));
    /** @type {Kept} */
    const kept = { tab, outbox, running: status.running, settings: scene.settings, objects };
    deviceStore.set(this.#name, objects.length > MOST_OBJECTS || JSON.stringify(kept).length > LONGEST ? null : kept);
    this.#isKept = Boolean(deviceStore.get(this.#name, null));
  }

  forget() {
    if (this.#isKept) deviceStore.set(this.#name, null);
    this.#isKept = false;
  }
}
