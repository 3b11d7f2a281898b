// Runs a visitor's copy while it is seen. A copy ends with its connection, so the next one is given the same settings.

/** @import { RoomState } from "../../editor/interfaces.js" */
/** @import { Id } from "../../protocol/types.js" */
/** @typedef {[id: Id, value: number | boolean][]} ControlValues In the order in which they were set. */

/** How long a copy that has been played with waits, paused, for its visitor to look again. */
const KEEP_MS = 120_000;

/**
 * A scene waits for Play if it is an experiment that says so, or if the visitor has asked for less motion.
 * @param {RoomState} editor
 */
const startsRunning = ({ scene }) =>
  (scene.settings.autoplay || !scene.isForPlayers) && !matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {import("./copy-editor.js").CopyEditor} editor
 * @param {import("./sight.js").Sight} sight
 * @returns {{ controlValues: () => ControlValues, restart: () => void }} The values are those that the visitor has set.
 */
export function keepGoing(editor, sight) {
  const { connection, room } = editor;
  /** @type {Map<Id, number | boolean>} */
  const values = new Map();
  /** Whether it should run while it is seen. */
  let runs = startsRunning(editor);
  let isPlayedWith = false;
  /** This module's own commands that are unanswered. Until then the room's status says nothing of what is wanted. */
  let pending = 0;
  let timer = 0;

  /** @param {import("../../protocol/types.js").Command} command */
  async function send(command) {
    pending++;
    await connection.command(command);
    pending--;
  }

  function begin() {
    isPlayedWith = false;
    for (const [id, value] of values) send({ type: "set_control", id, value });
    if (runs && sight.isSeen) send({ type: "play" });
  }

  editor.accepted.on((command) => {
    if (command.type !== "set_control" || command.value === undefined) return;
    values.delete(Number(command.id));
    values.set(Number(command.id), command.value);
  });
  for (const type of ["pointerup", "keydown"]) {
    addEventListener(type, () => {
      isPlayedWith = true;
    });
  }
  room.applied.on((event) => {
    if (event.type === "welcome") begin();
    if (event.type !== "status" || pending > 0) return;
    if (sight.isSeen || event.running) runs = event.running;
    // A race's countdown may end after the visitor has looked away.
    if (!sight.isSeen && event.running) send({ type: "pause" });
  });
  sight.changed.on(() => {
    clearTimeout(timer);
    if (sight.isSeen) {
      if (runs && connection.online) send({ type: "play" });
      connection.suspend(false);
    } else if (isPlayedWith && connection.online) {
      send({ type: "pause" });
      timer = setTimeout(() => connection.suspend(true), KEEP_MS);
    } else {
      connection.suspend(true);
    }
  });
  begin();

  function restart() {
    editor.run({ type: "back_to_start" });
    if (startsRunning(editor)) editor.run({ type: "play" });
    editor.viewpoint.fit();
  }
  return { controlValues: () => [...values], restart };
}
