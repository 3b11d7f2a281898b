import { once } from "node:events";
import { get } from "node:http";

/**
 * A member who only talks, and so costs next to nothing: a crowd of sockets in a page would keep the browser busy.
 * Node 20 has no WebSocket, and sending short text takes little of one.
 */
export class Guest {
  #socket;

  async join(room, role, name) {
    const headers = {
      Connection: "Upgrade",
      Upgrade: "websocket",
      "Sec-WebSocket-Version": 13,
      "Sec-WebSocket-Key": btoa("sixteen letters!"),
    };
    const request = get(`${room.server.origin}/api/v1/rooms/${room.id}/ws`, { headers, agent: false });
    [, this.#socket] = await once(request, "upgrade");
    // The server's stopping may reset it.
    this.#socket.setNoDelay().on("error", () => {});
    this.send({ type: "hello", protocol: 1, key: room.keys[role], name, frames: "none", compact: true });
    await once(this.#socket, "data");
    // It reads no pings, so it must speak to stay.
    const timer = setInterval(() => this.send({ type: "ping" }), 4000).unref();
    this.#socket.on("close", () => clearInterval(timer)).resume();
    return this;
  }

  /** A text frame with a 16-bit length, and a mask of zeros. */
  send(message) {
    const text = Buffer.from(JSON.stringify(message).padEnd(126));
    this.#socket.write(Buffer.concat([Buffer.of(0x81, 0xfe, text.length >> 8, text.length, 0, 0, 0, 0), text]));
  }

  leave() {
    this.#socket.destroy();
  }
}
