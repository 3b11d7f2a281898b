// Records a release: its command line, its OpenAPI document, socket transcripts and a data folder.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { recordCommandLine } from "./command-line.js";
import { recordDataFolder } from "./data-folder.js";
import { Server } from "./server.js";
import { classSession, eventStreamSession, webSocketSession } from "./sockets.js";
import { Transcript } from "./transcript.js";

if (process.argv.length !== 3) {
  console.error("usage: tests/releases/record BINARY");
  process.exit(2);
}
const binary = resolve(process.argv[2]);
const version = execFileSync(binary, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const folder = fileURLToPath(new URL(`../${version}`, import.meta.url));
if (existsSync(folder)) {
  console.error(`${folder} exists, and a release is recorded only once`);
  process.exit(1);
}
mkdirSync(folder);
const scratch = mkdtempSync(join(tmpdir(), "springroom-record-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

recordCommandLine(binary, folder, scratch);

const server = await Server.start(binary, join(scratch, "sockets"));
const document = await new Transcript(server).request("GET", "/openapi.json");
writeFileSync(join(folder, "openapi.json"), `${JSON.stringify(document, null, 1)}\n`);
mkdirSync(join(folder, "sockets"));
const sessions = { websocket: webSocketSession, "event-stream": eventStreamSession, class: classSession };
for (const [name, session] of Object.entries(sessions)) {
  const transcript = new Transcript(server);
  await session(transcript);
  writeFileSync(join(folder, "sockets", `${name}.jsonl`), await transcript.finish());
}
await server.stop("SIGTERM");

await recordDataFolder(binary, folder, scratch);
console.log(`Recorded ${folder}`);
process.exit(0);
