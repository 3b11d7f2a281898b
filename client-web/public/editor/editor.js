// One member's editing state in a room: the selection, the overlay, the camera, the tools and the pending edits.

import { Camera } from "../canvas/camera.js";
import { Signal } from "../common/signal.js";
import { explain } from "../common/text.js";
import { MAX_SHOWN_SELECTION } from "../protocol/limits.js";
import { PresenceSender } from "../room/presence.js";
import { isAtLeast } from "../room/roles.js";
import { idsOf, isEdit, isSnapshot } from "../scene/scene.js";
import { Toolbox } from "../tools/toolbox.js";
import { loadStyle } from "../ui/dom.js";
import { Builder } from "./builder.js";
import { EditTracker } from "./edit-tracker.js";
import { HeldMasses } from "./held-masses.js";
import { keepInside } from "./keep-inside.js";
import { Selection } from "./selection.js";
import { Viewpoint } from "./viewpoint.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Command, Event, Id, Outcome, Point, Role } from "../protocol/types.js" */
/** @import { Connection } from "../room/connection.js" */
/** @import { Room } from "../room/room.js" */
/** @import { SceneObject } from "../scene/scene.js" */
/** @import { Notice } from "../ui/notices.js" */
/** @import { Canvas, Commands, Network, Notifier, Overlay, Painter, RoomState, Selecting, ToolState } from "./interfaces.js" */

/**
 * Its members are documented in interfaces.d.ts.
 * @implements {RoomState}
 * @implements {Commands}
 * @implements {Notifier}
 * @implements {Selecting}
 * @implements {Canvas}
 * @implements {Network}
 * @implements {ToolState}
 */
export class Editor {
  /** @type {Overlay} */
  overlay = {};
  /** @type {Point | null} */
  crosshair = null;
  /** @type {ToolState["notes"]} */
  notes;
  /** @type {Set<Painter>} */
  painters = new Set();
  isMeasured = false;
  /** @type {Canvas["posed"]} */
  posed;
  camera = new Camera();

  changed = new Signal();
  redraw = new Signal();
  drawn = new Signal();
  /** @type {Signal<Notice>} */
  notices = new Signal();

  /** It starts from the time, so that gestures differ after a reload. */
  #lastGesture = Date.now();

  /**
   * @param {Address} address
   * @param {Connection} connection
   * @param {Room} room
   */
  constructor(address, connection, room) {
    this.address = address;
    this.connection = connection;
    this.room = room;
    this.scene = room.scene;
    this.selection = new Selection(this.scene, []);
    this.presence = new PresenceSender(connection);
    room.applied.on((event) => this.#react(event));
    connection.changed.on(() => this.changed.emit());
    /** @type {EditTracker} */
    this.edits = new EditTracker(this);
    connection.frames.on(() => this.redraw.emit());
    this.camera.moved.on(() => this.refresh());
    /** @type {Builder} */
    this.builder = new Builder(this);
    /** @type {HeldMasses} */
    this.held = new HeldMasses(this);
    /** @type {Viewpoint} */
    this.viewpoint = new Viewpoint(this);
    /** @type {Toolbox} */
    this.tools = new Toolbox(this);
  }

  /** @param {Role} least */
  may(least) {
    return isAtLeast(this.room.previewing ? "play" : this.room.role, least);
  }

  get canEdit() {
    return this.may("edit");
  }

  get isPlaying() {
    const { room } = this;
    // A pupil's page goes by the class's rights, so that it stays as it is through a freeze.
    return this.scene.isForPlayers && !(room.isPupil ? room.class?.rules.rights === "edit" : this.canEdit);
  }

  get unsaved() {
    return this.edits.unanswered + (this.held.releasing ? 1 : 0);
  }

  get selected() {
    return this.selection.byKind;
  }

  get selectedMasses() {
    return this.selected.mass;
  }

  get selectedSprings() {
    return this.selected.spring;
  }

  get involvedMasses() {
    return this.selection.involvedMasses;
  }

  refresh() {
    this.changed.emit();
    this.redraw.emit();
  }

  /** @param {Iterable<Id>} ids */
  select(ids) {
    this.selectObjects([...new Set(ids)].map((id) => this.scene.get(id)).filter((object) => object !== undefined));
  }

  /** @param {SceneObject[]} objects */
  selectObjects(objects) {
    this.selection = new Selection(this.scene, objects);
    this.presence.show({ selection: idsOf(objects.slice(0, MAX_SHOWN_SELECTION)) });
    this.refresh();
  }

  /** @param {Id} id */
  toggle(id) {
    const object = this.scene.get(id);
    const { objects } = this.selection;
    if (object)
      this.selectObjects(objects.includes(object) ? objects.filter((it) => it !== object) : objects.concat(object));
  }

  /** @param {Overlay} overlay */
  showOverlay(overlay) {
    const before = this.overlay;
    this.overlay = overlay;
    this.presence.show({ draft: overlay.draft?.id ?? null });
    const onlyHovers = Object.keys({ ...before, ...overlay }).every((name) => name === "hover");
    if (!onlyHovers || before.hover !== overlay.hover) this.redraw.emit();
  }

  /**
   * @param {string} text
   * @param {Omit<Notice, "text">} [options]
   */
  notify(text, options) {
    this.notices.emit({ text, ...options });
  }

  /** @param {string} text */
  notifyUndoable(text) {
    this.notify(text, { action: { label: "Undo", run: () => this.run({ type: "undo" }) } });
  }

  /** @param {unknown} error */
  reportError(error) {
    this.notify(explain(error), { alarm: true });
  }

  get isVisiting() {
    return this.room.isPupil && this.room.class?.home !== this.address.id;
  }

  /**
   * @template M, R
   * @param {Promise<M>} module
   * @param {(module: M) => R | Promise<R>} use
   */
  load(module, use) {
    const text = "That could not be loaded. Try again once the connection is back, or reload the page.";
    // Most late parts open a dialog, which should not be seen without its style.
    return Promise.all([module, loadStyle("dialogs")]).then(
      ([loaded]) => use(loaded),
      () => void this.notify(text, { alarm: true }),
    );
  }

  newGesture() {
    return ++this.#lastGesture % 2 ** 31;
  }

  /**
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {Promise<Outcome | null>}
   */
  run(command, gesture) {
    return this.edits.run(keepInside(this, command), gesture);
  }

  /**
   * @param {Command[]} commands
   * @param {number} [gesture]
   */
  runAll(commands, gesture) {
    return this.run(commands.length === 1 ? commands[0] : { type: "batch", commands }, gesture);
  }

  /** @param {Event} event */
  #react(event) {
    if (event.type === "pong" || event.type === "readings" || event.type === "contact_forces") return;
    if (event.type === "presence") {
      // Cursors are not on the canvas, so a class that only moves its pointers costs no drawing.
      const drawn = event.members.some((news) => {
        const member = this.room.members.get(news.member);
        return (
          news.member !== this.room.myId && ("selection" in news || "draft" in news || member?.draft || member?.tug)
        );
      });
      if (drawn) this.redraw.emit();
      return;
    }
    // Applying an edit resets where its masses are drawn, so put the held ones back at the pointer.
    this.held.show();
    if (event.type === "overruled") this.notify(`${this.room.nameOf(event.by)} changed the ${event.label} after you.`);
    const removes = isEdit(event) && event.changes.some((change) => change.type === "remove");
    if (removes || isSnapshot(event)) this.selectObjects(this.scene.remaining(this.selection.objects));
    this.refresh();
  }
}
