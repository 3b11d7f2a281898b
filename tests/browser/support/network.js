import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** A slow link delivers a large write in pieces of this size, so that the page can begin to read it. */
const PIECE_BYTES = 4096;

/** The network between one page and the server: a TCP relay that can lag, stall and break. It has no slow start. */
export class Network {
  #pairs = new Set();
  #streams = new Set();
  #broken = false;
  #swallowing = false;
  #relay;
  /** When each direction will have sent all that it was given. Its connections share it, in the order of their writes. */
  #busyUntil = { up: 0, down: 0 };
  /** Milliseconds that everything takes, each way. Opening a connection takes a round trip too. */
  delay = 0;
  /** Each write takes up to this many milliseconds more, at random. Bytes never overtake each other. */
  jitter = 0;
  /** Each way. */
  bitsPerSecond = Number.POSITIVE_INFINITY;
  /** The bytes that have been relayed from the page and to it. */
  bytes = { up: 0, down: 0 };
  /** The path of each request so far, which leaves out those that the browser's cache answered. */
  requests = [];

  async open(server) {
    this.#relay = createServer((page) => {
      if (this.#broken) return page.destroy();
      const pair = { page, upstream: connect(server.port, "127.0.0.1") };
      this.#pairs.add(pair);
      page.on("data", (bytes) => /^POST \S+\/events\b/.test(bytes) && this.#streams.add(pair.upstream));
      page.on("data", (bytes) => this.requests.push(...(/(?<=^[A-Z]+ )\S+(?= HTTP\/1)/.exec(bytes) ?? [])));
      const openAt = performance.now() + 2 * this.delay;
      this.#carry(page, pair.upstream, "up", openAt);
      this.#carry(pair.upstream, page, "down", openAt);
      for (const socket of Object.values(pair)) socket.on("close", () => this.#pairs.delete(pair));
    }).listen(0, "127.0.0.1");
    await once(this.#relay, "listening");
    this.origin = `http://127.0.0.1:${this.#relay.address().port}`;
    return this;
  }

  /** Relays one direction of a connection, whose handshake ends at `openAt`. */
  #carry(from, to, direction, openAt) {
    let queue = Promise.resolve();
    const later = (length, deliver) => {
      const now = performance.now();
      this.#busyUntil[direction] = Math.max(now, this.#busyUntil[direction]) + (8000 * length) / this.bitsPerSecond;
      const due = Math.max(openAt, this.#busyUntil[direction]) + this.delay + this.jitter * Math.random();
      queue = queue.then(() => due > performance.now() && sleep(due - performance.now())).then(deliver);
    };
    from.setNoDelay().on("data", (bytes) => {
      if (this.#swallowing && /^upgrade: websocket/im.test(bytes)) return;
      this.bytes[direction] += bytes.length;
      const size = Number.isFinite(this.bitsPerSecond) ? PIECE_BYTES : bytes.length;
      for (let start = 0; start < bytes.length; start += size) {
        const piece = bytes.subarray(start, start + size);
        later(piece.length, () => void to.write(piece));
      }
    });
    from.on("error", () => to.destroy());
    from.on("close", () => later(0, () => void to.end()));
  }

  /** Loses every WebSocket handshake without an answer, as some schools' filters do. */
  swallowSockets() {
    this.#swallowing = true;
  }

  /** Holds back what the server sends on the connections that are open. What the page sends still arrives. */
  stallAnswers() {
    for (const { upstream } of this.#pairs) upstream.pause();
  }

  /** The same for the fallback transport's events alone. Its POSTs go one at a time, so those must still be answered. */
  stallStream() {
    for (const upstream of this.#streams) upstream.pause();
  }

  /** Holds back both ways, with no sign that anything is wrong. */
  stall() {
    this.stallAnswers();
    for (const { page } of this.#pairs) page.pause();
  }

  /** Drops every connection with whatever it held back, and refuses new ones. */
  cut() {
    this.#broken = true;
    for (const pair of this.#pairs) for (const socket of Object.values(pair)) socket.destroy();
  }

  restore() {
    this.#broken = false;
    for (const pair of this.#pairs) for (const socket of Object.values(pair)) socket.resume();
  }

  close() {
    this.cut();
    this.#relay.close();
  }
}
