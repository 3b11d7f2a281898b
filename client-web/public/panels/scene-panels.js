// The small panels and the marks that are there while the scene has a use for them. They are fetched only then.

import { hasToyLooks, isLarge, isOutdoors, usesLabKit } from "../canvas/draw-scene.js";
import { KIND_NAMES } from "../scene/kinds.js";
import { givenName } from "../scene/names.js";
import { foragersOf, hasKeys, isLoad, musclesOf } from "../scene/parts.js";
import { loadStyle } from "../ui/dom.js";

/** @import { Controls } from "../page/controls.js" */

/** @type {<M>(module: Promise<M>) => Promise<M>} */
const styled = async (module) => (await Promise.all([module, loadStyle("side-panels")]))[0];

/** @param {Controls} ui */
export function buildSidePanels(ui) {
  const { editor } = ui;
  const { scene } = editor;
  ui.late(
    () => isLarge(scene),
    () => import("../canvas/large/draw.js"),
    () => editor.redraw.emit(),
  );
  ui.late(
    () => Object.values(scene.withParts).some(({ size }) => size),
    () => import("../canvas/draw-marks.js"),
    ({ drawMarks }) => {
      editor.painters.add(
        (pen, { accent }, _, part) =>
          editor.room.status.running || !editor.canEdit || drawMarks(pen, scene, accent, part),
      );
      editor.refresh();
    },
  );
  ui.late(
    () => isOutdoors(scene.settings) || !["none", "lab"].includes(scene.settings.backdrop),
    () => import("../canvas/scenery.js"),
    () => editor.redraw.emit(),
  );
  ui.late(
    () => hasToyLooks(scene) && (scene.springs.size > 2 || scene.massesWithParts.size || isOutdoors(scene.settings)),
    () => import("../canvas/draw-bodies.js"),
    () => editor.redraw.emit(),
  );
  ui.late(
    () => scene.having("spring", hasKeys).size + scene.having("hinge", hasKeys).size,
    () => import("../drive/drive.js"),
    ({ buildDriving }) => buildDriving(ui),
  );
  ui.late(
    () => scene.objects.course.size,
    () => import("../race/race.js"),
    ({ buildRace }) => buildRace(ui),
  );
  ui.late(
    () => usesLabKit(scene),
    () => import("../canvas/lab-kit.js"),
    () => editor.redraw.emit(),
  );
  ui.late(
    () => KIND_NAMES.some((kind) => scene.having(kind, givenName).size),
    () => import("../editor/show-names.js"),
    ({ showNames }) => showNames(editor),
  );
  ui.late(
    () => scene.settings.budget || scene.having("mass", isLoad).size,
    () => styled(import("./challenge.js")),
    ({ buildChallenge }) => buildChallenge(ui),
  );
  ui.late(
    () => !editor.address.copy && editor.selectedSprings.length + musclesOf(scene).length,
    () => styled(import("./wave.js")),
    ({ buildWave }) => buildWave(ui),
  );
  ui.late(
    () => foragersOf(scene).length,
    () => styled(import("./foraging.js")),
    ({ buildForaging }) => buildForaging(ui),
  );
}
