// A page's copy of one of the class's tables. It asks the server only for what has changed.

import { Signal } from "../common/signal.js";

/** @import { ClassRoutes, TableQuery } from "../protocol/classes.js" */
/** @import { ClassTable, Columns } from "../protocol/types.js" */

/** @type {ClassTable} */
const NOTHING = { columns: [], rows: [], version: -1 };

export class TableCopy {
  table = NOTHING;
  changed = new Signal();
  /** @type {number | undefined} The number of an earlier table. Otherwise it follows whichever is in use. */
  #chosen;
  /** Counts the choices of a table. An answer from before the last is ignored. */
  #choices = 0;
  #routes;

  /** @param {ClassRoutes} routes */
  constructor(routes) {
    this.#routes = routes;
  }

  get isInUse() {
    return this.table.tables?.find(({ in_use }) => in_use)?.number === this.table.number;
  }

  fetch() {
    return this.#ask((query) => this.#routes.table(query));
  }

  /** @param {number | undefined} number Of the table to fetch from now on. */
  choose(number) {
    const isInUse = this.table.tables?.some((table) => table.number === number && table.in_use);
    this.#chosen = isInUse ? undefined : number;
    this.#choices++;
  }

  /** @param {(number | null)[]} values They are refused if the class has moved on to another table. */
  async addRow(values) {
    // With no `since`, a second try after a lost answer is the same request, and adds no second row.
    await this.#routes.addRow(values, { table: this.table.number, own: true });
    // The row is stored even if this fails, and the news of it brings another fetch.
    await this.fetch().catch(() => {});
  }

  /** @param {number} id */
  removeRow(id) {
    return this.#ask((query) => this.#routes.removeRow(id, query));
  }

  /** @param {Columns} update */
  setColumns(update) {
    return this.#ask((query) => this.#routes.setColumns(update, { ...query, table: this.table.number }));
  }

  /**
   * @param {(query: TableQuery) => Promise<ClassTable>} request
   * @returns {Promise<void>}
   */
  async #ask(request) {
    const [chosen, choices] = [this.#chosen, this.#choices];
    const hasIt = chosen === undefined ? this.isInUse : chosen === this.table.number;
    const since = hasIt && this.table !== NOTHING ? this.table.version : undefined;
    const answer = await request({ table: chosen, since });
    // Answers can arrive out of order.
    if (choices !== this.#choices || answer.version < this.table.version) return;
    // The room has turned to a page with another table.
    if (answer.since !== undefined && answer.number !== this.table.number) {
      return this.#ask((query) => this.#routes.table({ ...query, since: undefined }));
    }
    this.table = answer.since === undefined ? answer : withChanges(this.table, answer);
    // An earlier table that comes back into use is followed like any other.
    if (this.isInUse) this.#chosen = undefined;
    this.changed.emit();
  }
}

/**
 * @param {ClassTable} table It may have some of the changes already.
 * @param {ClassTable} changes
 * @returns {ClassTable}
 */
function withChanges(table, { rows, removed = [], version }) {
  const known = new Set(table.rows.map(({ id }) => id));
  const kept = table.rows.filter(({ id }) => !removed.includes(id));
  return { ...table, version, rows: [...kept, ...rows.filter(({ id }) => !known.has(id))] };
}
