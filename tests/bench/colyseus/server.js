// Rooms that play motion.json back at 30 frames a second, with positions as int16 in sixteenths of a unit.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const motion = JSON.parse(readFileSync("motion.json", "utf8"));
const Mass = schema({ x: t.int16(), y: t.int16() }, "Mass");
const State = schema({ masses: t.array(Mass) }, "State");

class Cloth extends Room {
  onCreate() {
    this.state = new State();
    this.state.masses.push(...motion[0].map(([x, y]) => new Mass({ x, y })));
    // One patch for each step, rather than two timers that drift apart.
    this.patchRate = null;
    let frame = 0;
    this.setSimulationInterval(() => {
      for (const [index, [x, y]] of motion[++frame % motion.length].entries()) {
        const mass = this.state.masses[index];
        mass.x = x;
        mass.y = y;
      }
      this.broadcastPatch();
    }, 1000 / 30);
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("cloth", Cloth);
await server.listen(0, "127.0.0.1");
console.log(`http://127.0.0.1:${http.address().port}`);
