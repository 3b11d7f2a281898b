// Fills a data folder, kills its server, and records what the release answers when it opens that folder again.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Server } from "./server.js";
import * as classes from "./stored-classes.js";
import * as library from "./stored-library.js";
import * as rooms from "./stored-rooms.js";
import { Transcript } from "./transcript.js";

/**
 * @param {string} binary
 * @param {string} folder the release's
 * @param {string} scratch
 */
export async function recordDataFolder(binary, folder, scratch) {
  const data = join(scratch, "data");
  /**
   * @template T
   * @param {"SIGTERM" | "SIGKILL"} signal how the server ends
   * @param {(api: Transcript) => Promise<T>} work
   */
  const serve = async (signal, work) => {
    const server = await Server.start(binary, data);
    const result = await work(new Transcript(server));
    await server.stop(signal);
    return result;
  };

  // Three runs, so that the folder has every kind of ending. The second moves the first's write-ahead log into the
  // database, and writes checkpoints for only the rooms that it has loaded. All of the third stays in the log.
  const stored = await serve("SIGKILL", async (api) => ({
    rooms: await rooms.stepDemos(api),
    classes: await classes.teach(api),
    keys: await library.save(api),
  }));
  const workshop = await serve("SIGTERM", (api) => rooms.startWorkshop(api, stored.rooms));
  const running = await serve("SIGKILL", async (api) => {
    await classes.addLastRow(api, stored.classes);
    await rooms.finishWorkshop(api, stored.rooms, workshop);
    return rooms.leaveRunning(api, stored.rooms);
  });

  const compress = (/** @type {string | Buffer} */ content) => gzipSync(content, { level: 9 });
  mkdirSync(join(folder, "data"));
  for (const name of readdirSync(data)) {
    writeFileSync(join(folder, "data", `${name}.gz`), compress(readFileSync(join(data, name))));
  }

  const answers = await serve("SIGKILL", async (api) => {
    await rooms.read(api, stored.rooms, running);
    await classes.read(api, stored.classes);
    await library.read(api, stored.keys);
    await rooms.useAgain(api, stored.rooms, workshop);
    await classes.useAgain(api, stored.classes);
    return api.finish();
  });
  writeFileSync(join(folder, "data.jsonl.gz"), compress(answers));
}
