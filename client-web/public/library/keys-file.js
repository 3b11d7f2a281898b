// The file that holds all of a browser's keys: writing it, and reading one that may be anything at all.

import { FORMAT } from "../protocol/keys-format.js";
import { ROLES } from "../protocol/limits.js";

/**
 * @typedef {object} Keys
 * @property {string} server The origin at which they were saved.
 * @property {import("../room/recent-rooms.js").Visit[]} rooms
 * @property {import("../common/stored-classes.js").Taught[]} classes
 * @property {import("../common/stored-classes.js").Attended[]} places
 * @property {{ name: string, key: string }[]} scenes
 * @property {{ name: string, key: string }[]} lessons
 * @property {import("../protocol/owed-keys.js").Owed[]} owed
 * @property {string} [admin]
 */
/** @typedef {Record<string, (value: unknown) => boolean>} Shape A test for each field. */

const VERSION = 1;
/** More than any browser lets a site store. */
const MOST_BYTES = 20_000_000;

/** @type {(pattern: RegExp) => (value: unknown) => boolean} */
const matches = (pattern) => (value) => typeof value === "string" && pattern.test(value);
/** @type {(test: (value: unknown) => boolean) => (value: unknown) => boolean} */
const optional = (test) => (value) => value === undefined || test(value);
const id = matches(/^[0-9a-z-]{1,64}$/);
const key = matches(/^[!-~]{1,1000}$/);
const text = matches(/^.{0,1000}$/s);
const flag = optional((value) => typeof value === "boolean");
const role = (/** @type {unknown} */ value) => ROLES.some((known) => known === value);
const visited = (/** @type {unknown} */ value) => typeof value === "number" && Math.abs(value) < 8e15;
const roles = (/** @type {unknown} */ value) =>
  Array.isArray(value) && value.length <= ROLES.length && value.every(role);

/** @type {Record<string, (entry: object) => Shape>} */
const LISTS = {
  rooms: () => ({ id, key, role, title: text, visited, untouched: flag, refused: flag }),
  classes: () => ({ id, key, code: text, name: optional(text), title: text, visited }),
  places: () => ({ key, code: text, name: text, visited }),
  scenes: () => ({ name: text, key }),
  lessons: () => ({ name: text, key }),
  owed: (entry) => {
    const saved = ["scene", "lesson"].find((noun) => noun in entry);
    return { once: id, visited, ...(saved ? { [saved]: text } : { room: id, key, roles }) };
  },
};
/** The lists that a file from an earlier release lacks. */
const ADDED_LATER = { lessons: [] };

/** @param {Keys} keys */
export function writeKeys(keys) {
  return new Blob([`${JSON.stringify({ format: FORMAT, version: VERSION, ...keys }, null, 2)}\n`]);
}

/** @param {string} cause */
const damaged = (cause) => new Error(`The file is damaged: ${cause}. Save your keys again where they came from.`);

/**
 * The fields of `shape`, and no others.
 * @param {unknown} value
 * @param {(entry: object) => Shape} shapeOf
 * @param {string} where
 */
function checked(value, shapeOf, where) {
  if (typeof value !== "object" || value === null) throw damaged(`${where} is not an object`);
  const fields = Object.entries(shapeOf(value)).map(([name, test]) => {
    const field = /** @type {Record<string, unknown>} */ (value)[name];
    if (!test(field)) throw damaged(`${where} has ${field === undefined ? "no" : "a wrong"} “${name}”`);
    return [name, field];
  });
  return Object.fromEntries(fields);
}

/**
 * Rejects, with the cause, unless the whole file is in order.
 * @param {Blob} file
 * @returns {Promise<Keys>}
 */
export async function readKeys(file) {
  const advice = "Choose the file that “Save your keys” made.";
  if (file.size === 0) throw new Error(`The file is empty. ${advice}`);
  if (file.size > MOST_BYTES) throw new Error(`The file is over 20 MB, which no file of keys is. ${advice}`);
  const notKeys = new Error(`This is not a file of Springroom keys. ${advice}`);
  const source = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => {
      throw new Error(`The file cannot be read as UTF-8 text, which a file of keys is. ${advice}`);
    });
  let json;
  try {
    json = JSON.parse(source);
  } catch {
    throw source.includes(FORMAT) ? damaged("it is cut short, or no longer valid JSON") : notKeys;
  }
  if (json?.format !== FORMAT) throw notKeys;
  if (json.version > VERSION) throw new Error("A newer Springroom saved these keys. Update this server to load them.");
  const head = { version: (/** @type {unknown} */ value) => value === VERSION, server: text, admin: optional(key) };
  const { server, admin } = checked(json, () => head, "it");
  const lists = Object.entries(LISTS).map(([name, shapeOf]) => {
    const list = { ...ADDED_LATER, ...json }[name];
    if (!Array.isArray(list)) throw damaged(`it has no list of “${name}”`);
    return [name, list.map((entry, index) => checked(entry, shapeOf, `number ${index + 1} of its “${name}”`))];
  });
  return { server, admin, ...Object.fromEntries(lists) };
}
