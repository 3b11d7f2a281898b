// The routes of classes.

import { adminHeader, call, queryOf, request } from "./http.js";
import { linkOrigin } from "./link-origin.js";

/** @import { Address, Source } from "./http.js" */
/** @import { ClassReport, ClassTable, GlanceReport, HiddenChange, Joining, NewClass, Place } from "./types.js" */
/** @import { Columns, Lesson, OpenPages, PupilPatch, RulesPatch } from "./types.js" */
/** @typedef {{ table?: number, since?: number, own?: boolean }} TableQuery Which rows the answer is to have. */
/** @typedef {Source & { lesson?: string, key?: string }} ClassSource A scene or a lesson. One in the library needs its key. */

/** @type {(source: ClassSource & { name?: string, trial?: boolean }, adminKey: string) => Promise<NewClass>} */
export const createClass = ({ demo, lesson, name, trial, key, file }, admin) =>
  call("POST", `/classes${queryOf({ demo, lesson, name, trial })}`, { key, headers: adminHeader(admin), body: file });

/** @type {(joining: Joining) => Promise<Place>} */
export const joinClass = (joining) => call("POST", "/classes/join", { body: joining });

/**
 * One class's routes.
 * @param {Address} address The class's id, and the teacher's key. A pupil's opens the table alone.
 */
export function classRoutes({ id, key }) {
  const root = `/classes/${id}`;
  /** @type {(method: string, path: string, body?: object, query?: object) => Promise<ClassReport>} */
  const change = (method, path, body, query) =>
    call(method, root + path + queryOf({ ...query, origin: linkOrigin() }), { key, body });
  /** @type {(method: string, path: string, body?: object) => Promise<ClassTable>} */
  const tableRequest = (method, path, body) => call(method, `${root}/table${path}`, { key, body });
  return {
    /** @type {(signal?: AbortSignal) => Promise<ClassReport>} */
    details: (signal) => call("GET", root + queryOf({ origin: linkOrigin() }), { key, signal }),
    /** @type {(signal: AbortSignal) => Promise<GlanceReport[]>} */
    glances: (signal) => call("GET", `${root}/rooms`, { key, signal }),
    setRules: (/** @type {RulesPatch} */ patch) => change("PATCH", "", patch),
    setName: (/** @type {string} */ name) => change("PUT", "/name", { name }),
    setPace: (/** @type {OpenPages | null} */ open) => change("PUT", "/pace", { open }),
    /** @type {(signal: AbortSignal) => Promise<Lesson>} */
    lessonWords: (signal) => call("GET", `${root}/lesson?scenes=false`, { key, signal }),
    lessonFile: async () => (await request("GET", `${root}/lesson`, { key })).blob(),
    putLesson: (/** @type {Blob} */ file) => change("PUT", "/lesson", file),
    handOut: (/** @type {Source} */ { demo, file }) => change("PUT", "/scene.xsp", file, { demo }),
    /** @type {(track: Source, adminKey: string) => Promise<import("./types.js").ClassRace>} */
    race: ({ demo, file }, admin) =>
      call("POST", `${root}/race${queryOf({ demo })}`, { key, headers: adminHeader(admin), body: file }),
    /** @type {(pupil: number, patch: PupilPatch) => Promise<ClassReport>} */
    changePupil: (pupil, patch) => change("PATCH", `/pupils/${pupil}`, patch),
    removePupil: (/** @type {number} */ pupil) => change("DELETE", `/pupils/${pupil}`),
    /** @type {(hidden: HiddenChange, new_table?: boolean) => Promise<ClassReport>} */
    changeHidden: (hidden, new_table) => change("POST", "/hidden", hidden, { new_table }),
    /** @param {string} dialect Of its CSV files. */
    async work(dialect) {
      const query = queryOf({ dialect, utc_offset: -new Date().getTimezoneOffset() });
      return (await request("GET", `${root}/work.zip${query}`, { key })).blob();
    },
    remove: () => request("DELETE", root, { key }),

    table: (/** @type {TableQuery} */ query) => tableRequest("GET", queryOf(query)),
    /** @type {(update: Columns, query: TableQuery) => Promise<ClassTable>} */
    setColumns: (update, query) => tableRequest("PUT", queryOf(query), update),
    /** @type {(values: (number | null)[], query: TableQuery) => Promise<ClassTable>} */
    addRow: (values, query) => tableRequest("POST", queryOf(query), { values }),
    /** @type {(row: number, query: TableQuery) => Promise<ClassTable>} */
    removeRow: (row, query) => tableRequest("DELETE", `/${row}${queryOf(query)}`),
  };
}

/** @typedef {ReturnType<typeof classRoutes>} ClassRoutes */
