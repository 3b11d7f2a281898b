// Records the help of every subcommand, and command lines that the release accepts.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Values to try, by the name that the help gives a flag's value. Those that the release accepts are kept. */
const VALUES = {
  ADDR: ["0.0.0.0:0", "localhost:8080", "[::1]:8080"],
  CIDR: ["127.0.0.1", "10.0.0.0/8,::1"],
  DAYS: ["1"],
  DIALECT: ["comma", "semicolon"],
  DIR: ["folder"],
  FORMAT: ["text", "json"],
  KEY: ["0123456789abcdef"],
  LEVEL: ["error", "warn", "info", "debug", "trace"],
  LIST: ["x:1,y:1,vx:1,vy:1,ax:1,ay:1,fx:1,fy:1,length:3,force:3,kinetic,elastic,potential,dissipated,drivers,hands"],
  N: ["0", "1", "1000"],
  NAME: ["springs.example,other.example"],
  OUT: ["out.xsp.gz"],
  SECONDS: ["0", "1", "600"],
  SET: ["plain"],
  T: ["0", "0.5"],
  URL: ["http://springs.example:8080", "https://springs.example"],
};

const SCENE = "frce 0 1 10 0\nmass 1 300 500 0 0 -1 1\nmass 2 380 500 0 0 1 1\nspng 1 1 2 2 0.1 80\n";

/** These are run in full, on `SCENE` as standard input. */
const RUNS = [
  "run - --steps 40",
  "run - --time 0.11 --threads 2 --instructions plain -o -",
  "run - --time 1 --csv",
  "run - --steps 40 --csv --probes y:2,force:3,kinetic --every 0.5 --dialect semicolon --output -",
  "run - --steps 1 --max-masses 1",
  "run -",
];

/**
 * @param {string} binary
 * @param {string} folder the release's
 * @param {string} scratch
 */
export function recordCommandLine(binary, folder, scratch) {
  const run = (args, input) => spawnSync(binary, args, { input, cwd: scratch, env: {}, encoding: "utf8" });
  const listed = run(["--help"]).stdout.match(/^Commands:\n(.*?)\n\n/ms)[1];
  const subcommands = listed.match(/(?<=^ {2})\S+/gm).filter((name) => name !== "help");
  const lines = [];
  mkdirSync(join(folder, "help"));
  for (const words of [[], ...subcommands.map((name) => [name])]) {
    const help = run([...words, "--help"]).stdout;
    writeFileSync(join(folder, "help", `${words[0] ?? "springroom"}.txt`), help);
    for (const [, flag, name] of help.matchAll(/^ {2}(?:-\w, | {4})(--[\w-]+)(?: <(\w+)>)?/gm)) {
      // Arguments are parsed in order, so a last `--help` checks the flag and its value, and runs nothing.
      const tries = name ? (VALUES[name] ?? []).map((value) => [flag, value]) : [[flag]];
      const accepted = tries.map((args) => [...words, ...args, "--help"]).filter((args) => run(args).status === 0);
      assert(accepted.length > 0, `add a value for ${flag} to VALUES`);
      lines.push(...accepted.map((args) => ({ args, status: 0 })));
    }
  }
  for (const args of RUNS.map((line) => line.split(" "))) {
    const { status, stdout } = run(args, SCENE);
    lines.push({ args, stdin: SCENE, status, stdout });
  }
  writeFileSync(join(folder, "commands.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}
