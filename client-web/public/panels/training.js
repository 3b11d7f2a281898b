// The Training panel: how far the best gait so far goes, as a figure and as a curve over the trials.

import { formatSignificant } from "../common/numbers.js";
import { sentence } from "../common/text.js";
import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { creatureInHand } from "../editor/muscles.js";
import { call, hasStatus, isRefusal } from "../protocol/http.js";
import { button, byId, el, setText, svg } from "../ui/dom.js";
import { field } from "./fields.js";

/** @import { FieldContext, Network, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Property, Training } from "../protocol/types.js" */

const POLL_MS = 400;
const RETRY_MS = 2000;
const [WIDTH, HEIGHT] = [200, 50];

/** @type {Property} */
const DIRECTION = {
  name: "towards",
  label: "Train to go",
  help: "The way in which training looks for distance. Automatic is the side with more room.",
  kind: { type: "choice", options: ["automatic", "left", "right"] },
};

/**
 * The best distance against the trials made so far, as a staircase that fills the chart.
 * @param {Training} training
 */
function staircase({ records, trials_done, first, best }) {
  const low = Math.min(first, 0);
  /** @param {number} distance */
  const y = (distance) => (HEIGHT - ((HEIGHT - 2) * (distance - low)) / (best - low || 1)).toFixed(1);
  const steps = records.map(({ trial, distance }) => `H${(WIDTH * (trial - 1)) / trials_done}V${y(distance)}`);
  return `M0 ${y(first)}${steps.join("")}H${WIDTH}`;
}

/** @param {Training} training */
function statusOf({ state, trials, trials_done, message }) {
  if (state === "running" && message) return sentence(message);
  if (state === "running") return `Trial ${trials_done.toLocaleString()} of ${trials.toLocaleString()}`;
  if (state === "failed") return `Nothing was changed. ${sentence(message ?? "")}`;
  const outcome = state === "applied" ? "It has the best gait" : "It keeps its own gait, which is the best";
  return `${outcome} of ${trials_done.toLocaleString()} tried. ${message ? sentence(message) : ""}`;
}

/** @param {Ui<FieldContext & Selecting & Network>} ui */
export function trainingPanel(ui) {
  const { editor } = ui;
  /** @type {Training | null} */
  let shown = null;
  /** Whether this page started it, so that the edit is this member's to undo. */
  let isMine = false;
  let isStarting = false;
  let direction = "automatic";
  /** Counts requests, so that a slow answer cannot take the place of a later one. */
  let asked = 0;
  let timer = 0;
  const isRunning = () => isStarting || shown?.state === "running";

  /**
   * @param {string} method
   * @param {object} [body]
   */
  async function ask(method, body) {
    const [{ id, key }, number] = [editor.address, ++asked];
    clearTimeout(timer);
    const headers = { "Springroom-Member": editor.connection.token };
    /** @type {Training} */
    const training = await call(method, `/rooms/${id}/training`, { key, headers, body });
    if (number !== asked) return;
    const wasRunning = shown?.state === "running";
    if (training.state === "running") timer = setTimeout(poll, POLL_MS);
    if (training.state === "running" || wasRunning) shown = training.state === "none" ? null : training;
    if (wasRunning && training.state === "none") editor.notify("The server restarted, which ended the training.");
    if (wasRunning && isMine && training.state === "applied") editor.notifyUndoable("It has a new gait.");
    if (training.state !== "running") isMine = false;
    editor.refresh();
  }

  function poll() {
    ask("GET").catch((error) => {
      if (isRefusal(error)) shown = null;
      else if (isRunning()) timer = setTimeout(poll, RETRY_MS);
      editor.refresh();
    });
  }

  async function start() {
    const ids = creatureInHand(editor.scene, editor.selection).map(({ id }) => id);
    isStarting = true;
    editor.refresh();
    try {
      // Each press searches afresh.
      const seed = Math.floor(Math.random() * 2 ** 32);
      await ask("POST", { ids: ids.slice(0, 1), seed, towards: direction === "automatic" ? undefined : direction });
      isMine = true;
    } catch (error) {
      editor.reportError(error);
      // Someone else's is under way, or the answer was lost.
      if (hasStatus(error, 409, 0)) poll();
    }
    isStarting = false;
    editor.refresh();
  }

  function stop() {
    ask("DELETE").catch((error) => {
      editor.reportError(error);
      poll();
    });
  }

  function close() {
    shown = null;
    editor.refresh();
  }

  async function watchIt() {
    close();
    if (await editor.run({ type: "back_to_start" })) editor.run({ type: "play" });
  }

  const [best, was, status] = [el("strong"), el("span"), el("p", { class: "note" })];
  const [area, curve] = ["area", "curve"].map((name) => svg("path", { class: name }));
  const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
  const chart = svg(
    "svg",
    { class: "training-chart", role: "img", "aria-label": "The best distance, trial by trial", ...box },
    area,
    curve,
  );
  const bar = el("progress", { "aria-label": "Trials made" });
  /** @type {(label: string, onclick: () => void, wanted: () => unknown) => HTMLElement} */
  const action = (label, onclick, wanted) => ui.when(wanted, button({ class: "text-button", onclick }, label));
  const heading = el(
    "div",
    { class: "heading" },
    el("h2", {}, "Training"),
    action("Stop", stop, () => isRunning() && editor.canEdit),
    action("Watch it", watchIt, () => shown?.state === "applied" && editor.may("play")),
    action("Close", close, () => !isRunning()),
  );
  const body = el(
    "div",
    { class: "panel-body" },
    el("p", { class: "result" }, best, was),
    chart,
    ui.when(isRunning, bar),
    status,
  );
  const panel = el("section", { class: "floating panel training", "aria-label": "Training" }, heading, body);
  byId("side-panels").prepend(ui.when(() => shown, panel));

  ui.watch(() => {
    if (!shown) return;
    /** @param {number} length */
    const text = (length) =>
      formatWithUnit(length, unitOf(editor.scene.settings, METRE), (it) => formatSignificant(it, 3));
    setText(best, `Distance ${text(shown.best)}`);
    setText(
      was,
      `${shown.returns ? "on average, out and back" : `to the ${shown.towards}`}; it was ${text(shown.first)}`,
    );
    setText(status, statusOf(shown));
    curve.setAttribute("d", staircase(shown));
    area.setAttribute("d", `${staircase(shown)}V${HEIGHT}H0z`);
    bar.value = shown.trials_done / shown.trials;
  });

  // One may be under way from before a reload, or for someone else.
  if (editor.canEdit) poll();

  const directionField = field(ui, {
    property: DIRECTION,
    local: true,
    values: () => [direction],
    async write(value) {
      direction = String(value);
      editor.refresh();
    },
  });
  return { start, isRunning, direction: directionField };
}
