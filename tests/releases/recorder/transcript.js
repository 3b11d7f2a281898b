// Talks to a server, and writes down each step with the server's answer. `server/tests/release/replay.rs` reads them.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** Nothing marks the end of the events that a step causes, so the recorder waits for this many quiet milliseconds. */
const QUIET = 250;
/** Sentences for people, which a later release may reword. */
const PROSE = ["message", "detail"];
/** The server merges these, so only the last that a step causes is certain to come. */
const MERGED = ["frame", "presence", "readings"];

/**
 * @typedef {object} Options
 * @property {string[]} [varies] the names of fields, at any depth, whose values differ from run to run
 * @property {string[]} [only] the types of event to write down, if the others depend on timing
 * @property {boolean} [overrules] whether the step overwrites what another member set in the step before
 */

/**
 * @typedef {object} RequestOptions
 * @property {string} [key] the bearer
 * @property {unknown} [body] text, or a value to send as JSON
 * @property {Record<string, string>} [headers]
 * @property {number} [status] the status to insist on, if it is not a success
 * @property {boolean} [anyBody] whether to leave the answer's body out
 * @property {(answer: any) => boolean} [until] repeats the request until its answer passes this
 */

/** @param {() => unknown} condition */
export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert(tries < 6000, `waited in vain for ${condition}`);
    await sleep(10);
  }
}

/** One member's connection to a room. */
export class Client {
  /** @type {{text?: string, frame?: string, secret?: string, closed?: true}[]} What is not written down yet. */
  inbox = [];
  /** @type {any[]} Every event so far. */
  events = [];
  seq = 0;
  open = true;
  /** @type {(message: object, options?: Options) => Promise<void>} */
  send;
  /** @type {() => void} */
  disconnect;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** @param {string} text */
  receive(text) {
    this.inbox.push({ text });
    this.events.push(JSON.parse(text));
  }

  receiveClose() {
    if (this.open) this.inbox.push({ closed: true });
    this.open = false;
  }

  /** @param {string} type */
  last(type) {
    return this.events.findLast((event) => event.type === type);
  }

  /**
   * Sends a command, and gives its result.
   * @param {object} command
   * @param {Options & {gesture?: number, seq?: number, refused?: string}} [options] `refused` is the code to insist on
   */
  async command(command, { gesture, seq = ++this.seq, refused, ...options } = {}) {
    await this.send({ type: "command", seq, command, gesture }, options);
    const answer = this.events.findLast((event) => event.seq === seq);
    assert.equal(answer.code, refused, `${JSON.stringify(command)}: ${answer.message}`);
    return answer.result;
  }
}

export class Transcript {
  /** @type {string[]} */
  #lines = [];
  /** @type {Client[]} */
  #clients = [];

  /** @param {import("./server.js").Server} server */
  constructor(server) {
    this.api = server.api;
  }

  /**
   * @param {object} step
   * @param {string} [json] the server's own text, since `JSON.stringify` would turn `-0.0` and `1.0` into `0` and `1`
   */
  #write(step, json) {
    const line = JSON.stringify(step);
    this.#lines.push(json === undefined ? line : `${line.slice(0, -1)},"json":${json.trim()}}`);
  }

  /**
   * Makes a request to the API, and gives its answer.
   * @param {string} method
   * @param {string} path
   * @param {RequestOptions & Options} [options]
   */
  async request(method, path, { key, body, headers = {}, status, anyBody, until: passes, ...options } = {}) {
    const request = {
      method,
      headers: key ? { Authorization: `Bearer ${key}`, ...headers } : headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    };
    if (passes) await until(async () => passes(await (await fetch(this.api + path, request)).json()));
    const response = await fetch(this.api + path, request);
    // `response.text()` would drop a byte order mark.
    const text = Buffer.from(await response.arrayBuffer()).toString();
    assert(status ? response.status === status : response.ok, `${method} ${path}: ${response.status} ${text}`);

    const type = response.headers.get("Content-Type") ?? undefined;
    const isJson = type?.endsWith("json");
    const step = {
      step: "request",
      path,
      ...request,
      eventually: passes && true,
      status: response.status,
      content_type: type,
      etag: anyBody ? undefined : (response.headers.get("ETag") ?? undefined),
      varies: varying(text, options),
      text: isJson || anyBody ? undefined : text,
    };
    this.#write(step, isJson && !anyBody ? text : undefined);
    await this.settle(options);
    return isJson ? JSON.parse(text) : text;
  }

  /**
   * Opens a WebSocket, and says `hello`.
   * @param {string} name what the transcript calls this connection
   * @param {string} room
   * @param {object} hello
   * @param {Options} [options]
   */
  async connect(name, room, hello, options) {
    const [client, path] = [new Client(name), `/rooms/${room}/ws`];
    const socket = new WebSocket(this.api.replace("http", "ws") + path);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") client.receive(data);
      else client.inbox.push({ frame: Buffer.from(data).toString("base64") });
    };
    socket.onclose = () => client.receiveClose();
    client.disconnect = () => socket.close();
    client.send = async (message, options) => {
      const answered = answerTo(client, message);
      this.#write({ step: "send", client: name, text: JSON.stringify(message) });
      socket.send(JSON.stringify(message));
      await until(answered);
      await this.settle(options, client);
    };
    await until(() => socket.readyState === WebSocket.OPEN);
    this.#clients.push(client);
    this.#write({ step: "connect", client: name, path });
    await client.send({ type: "hello", protocol: 1, ...hello }, options);
    client.seq = client.last("welcome")?.last_seq;
    return client;
  }

  /**
   * Opens a stream of server-sent events. Its client sends by POST.
   * @param {string} name
   * @param {string} room
   * @param {object} hello
   */
  async subscribe(name, room, hello) {
    const [client, path, abort] = [new Client(name), `/rooms/${room}/events`, new AbortController()];
    const message = { type: "hello", protocol: 1, ...hello };
    const [body, answered] = [JSON.stringify(message), answerTo(client, message)];
    const response = await fetch(this.api + path, { method: "POST", body, signal: abort.signal });
    readEventStream(response, client).catch((error) => assert.equal(error.name, "AbortError"));
    await until(answered);
    const key = client.inbox[0].secret;
    client.disconnect = () => abort.abort();
    client.send = async (message, options) => {
      const body = [message].flat();
      const answered = answerTo(client, body.at(-1));
      await this.request("POST", `/rooms/${room}/messages`, { key, body, ...options });
      await until(answered);
      await this.settle(options, client);
    };
    this.#clients.push(client);
    this.#write({ step: "subscribe", client: name, path, body });
    await this.settle({}, client);
    return client;
  }

  /** @param {Client} client */
  async disconnect(client) {
    client.open = false;
    client.disconnect();
    this.#write({ step: "disconnect", client: client.name });
    await this.settle();
  }

  /**
   * Waits until no more comes, and writes down what has.
   * @param {Options} [options]
   * @param {Client} [sender] whose events come first, so that a replay that gets a wrong answer stops at once
   */
  async settle(options = {}, sender = undefined) {
    const count = () => this.#clients.reduce((sum, client) => sum + client.inbox.length, 0);
    for (let before = -1; before !== count() && this.#clients.some((client) => client.open); ) {
      before = count();
      await sleep(QUIET);
    }
    for (const client of sender ? [sender, ...this.#clients] : this.#clients) this.#writeInbox(client, options);
  }

  /**
   * @param {Client} client
   * @param {Options} options
   */
  #writeInbox({ name: client, inbox }, options) {
    const items = inbox.splice(0);
    const types = items.map(({ text }) => text && JSON.parse(text).type);
    const frames = items.flatMap(({ frame }) => frame ?? []);
    for (const [index, { text, secret }] of items.entries()) {
      if (secret) this.#write({ step: "secret", client, secret });
      const type = types[index];
      if (!text || (options.only && !options.only.includes(type))) continue;
      if (MERGED.includes(type) && types.lastIndexOf(type) !== index) continue;
      if (type === "overruled" && !options.overrules) continue;
      this.#write({ step: "event", client, varies: varying(text, options) }, text);
    }
    if (frames.length > 0) this.#write({ step: "frames", client, varies: varying('"time":', options), frames });
    if (items.some(({ closed }) => closed)) this.#write({ step: "closed", client });
  }

  /** Gives the transcript as JSON Lines. A last `ping` makes a replay notice any `error` that came unasked. */
  async finish() {
    const open = this.#clients.filter((client) => client.open);
    for (const client of open) await client.send({ type: "ping" });
    const text = `${this.#lines.join("\n")}\n`;
    for (const client of open) client.disconnect();
    return text;
  }
}

/**
 * Those of the varying fields that `json` has, or nothing if it has none.
 * @param {string} json
 * @param {Options} options
 */
function varying(json, { varies = [] }) {
  const names = [...PROSE, ...varies].filter((name) => json.includes(`"${name}":`));
  return names.length > 0 ? names : undefined;
}

/**
 * Gives a test of whether `message`, which is about to be sent, has had its answer.
 * @param {Client} client
 * @param {any} message
 */
function answerTo(client, message) {
  const answer = { hello: "welcome", command: "ack", ping: "pong" }[message?.type];
  const start = client.events.length;
  return () => !answer || client.events.slice(start).some(({ type }) => type === answer || type === "error");
}

/**
 * @param {Response} response
 * @param {Client} client
 */
async function readEventStream(response, client) {
  let rest = "";
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + chunk).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [name, data] = [block.match(/^event: (.*)/m)?.[1], block.match(/^data: (.*)/m)?.[1]];
      if (name === "line") client.inbox.push({ secret: data });
      else if (name === "frame") client.inbox.push({ frame: data });
      else if (!name && data) client.receive(data);
    }
  }
  client.receiveClose();
}
