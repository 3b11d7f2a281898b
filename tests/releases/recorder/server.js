// The release's binary, serving on a free loopback port.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** With these no answer depends on the port, or on how long a step takes. The tests serve with the same flags. */
const FLAGS = "--listen 127.0.0.1:0 --public-url http://springs.example --ping-every 3600 --unload-after 3600";

export class Server {
  /**
   * @param {import("node:child_process").ChildProcess} child
   * @param {string} origin
   */
  constructor(child, origin) {
    this.child = child;
    this.api = `${origin}/api/v1`;
  }

  /**
   * @param {string} binary
   * @param {string} data the data folder
   */
  static async start(binary, data) {
    const child = spawn(binary, [...FLAGS.split(" "), "--data", data], {
      env: {},
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.on("exit", () => child.kill("SIGKILL"));
    for await (const origin of createInterface(child.stdout)) return new Server(child, origin);
    throw new Error("the server did not start");
  }

  /** @param {"SIGTERM" | "SIGKILL"} signal */
  async stop(signal) {
    this.child.kill(signal);
    await once(this.child, "exit");
  }
}
