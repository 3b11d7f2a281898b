import { once } from "node:events";
import { connect, createServer } from "node:net";

/** The network between one page and the server: a TCP relay that can lag, stall and break. */
export class Network {
  #pairs = new Set();
  #streams = new Set();
  #broken = false;
  #swallowing = false;
  #relay;
  /** Milliseconds that everything takes, each way. It may only be raised, or bytes would overtake each other. */
  delay = 0;

  async open(server) {
    this.#relay = createServer((page) => {
      if (this.#broken) return page.destroy();
      const pair = { page, upstream: connect(server.port, "127.0.0.1") };
      this.#pairs.add(pair);
      page.on("data", (bytes) => /^POST \S+\/events\b/.test(bytes) && this.#streams.add(pair.upstream));
      for (const [from, to] of [
        [page, pair.upstream],
        [pair.upstream, page],
      ]) {
        const later = (deliver) => (this.delay ? setTimeout(deliver, this.delay) : deliver());
        from.setNoDelay().on("data", (bytes) => {
          if (!(this.#swallowing && /^upgrade: websocket/im.test(bytes))) later(() => to.write(bytes));
        });
        from.on("error", () => to.destroy());
        from.on("close", () => {
          later(() => to.end());
          this.#pairs.delete(pair);
        });
      }
    }).listen(0, "127.0.0.1");
    await once(this.#relay, "listening");
    this.origin = `http://127.0.0.1:${this.#relay.address().port}`;
    return this;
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
