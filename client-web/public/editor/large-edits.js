// Edits of more objects than one message on the socket can name. They go by HTTP, as a file does.

import { messageOf } from "../common/text.js";
import { sendCommands } from "../protocol/http.js";
import { keepingDesign } from "../room/keep-design.js";

/** @import { Code, Command } from "../protocol/types.js" */
/** @import { Connection } from "../room/connection.js" */
/** @import { Answer } from "../room/outbox.js" */
/** @import { Network, RoomState } from "./interfaces.js" */

const OFFLINE = "An edit of so many objects needs the connection, which is on its way back.";

/**
 * @param {RoomState & Network} editor
 * @param {Command} command
 * @returns {Promise<Answer>}
 */
export async function sendLarge({ address, connection }, command) {
  // It must not overtake what is on its way by the socket.
  await until(connection, () => connection.unanswered === 0);
  if (!connection.online) return { code: "unavailable", message: OFFLINE };
  try {
    const { results = [] } = await sendCommands(address, connection.token, [keepingDesign(command)]);
    await caughtUp(connection);
    return { result: results[0] };
  } catch (error) {
    const { problem } = /** @type {{ problem?: { code?: Code } }} */ (error);
    return { code: problem?.code ?? "unavailable", message: messageOf(error) };
  }
}

/**
 * The response can come before the edit's events do. The room answers a ping after all that it has sent so far.
 * @param {Connection} connection
 */
async function caughtUp(connection) {
  let isAnswered = false;
  const stop = connection.events.on(({ type }) => {
    if (type !== "pong") return;
    isAnswered = true;
    connection.changed.emit();
  });
  connection.send({ type: "ping" });
  await until(connection, () => isAnswered);
  stop();
}

/**
 * Waits for something, or for the connection to be lost.
 * @param {Connection} connection
 * @param {() => boolean} isDone Asked whenever the connection changes.
 * @returns {Promise<void>}
 */
function until(connection, isDone) {
  return new Promise((resume) => {
    const check = () => {
      if (connection.online && !isDone()) return;
      stop();
      resume();
    };
    const stop = connection.changed.on(check);
    check();
  });
}
