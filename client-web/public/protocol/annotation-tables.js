// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated

import { KINDS } from "./tables.js";

export const MOST_ANNOTATIONS = {"control":50,"note":200,"readout":50};
export const MOST_CHOSEN = 2000;
export const INSTRUMENTS = ["graph","energy","ruler","stopwatch","protractor","trails","arrows","natural_length"];
export const OVERLAYS = ["ruler","stopwatch","protractor","trails","arrows","natural_length"];

/** @type {Record<keyof import("./types.js").NotePatch, import("./types.js").Property>} */
export const NOTE_PROPERTIES = {
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
  x: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"X","name":"x","placement":true},
  y: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":{"lengths":1,"symbol":"m"},"type":"number","unit":null,"usual":null,"whole":false},"label":"Y","name":"y","placement":true},
  text: {"help":"","kind":{"longest":300,"type":"text"},"label":"Text","name":"text"},
  colour: {"help":"","kind":{"type":"colour"},"label":"Colour","name":"colour"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
};

/** @type {Record<keyof import("./types.js").ControlPatch, import("./types.js").Property>} */
export const CONTROL_PROPERTIES = {
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
  property: {"help":"","kind":{"longest":40,"type":"text"},"label":"Property","name":"property"},
  style: {"help":"","kind":{"options":["slider","switch","choice","button"],"type":"choice"},"label":"Style","name":"style"},
  min: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"From","name":"min"},
  max: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":false,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"To","name":"max"},
  step: {"help":"","kind":{"above":true,"max":null,"min":0.0,"optional":true,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Step","name":"step"},
  unit: {"help":"","kind":{"longest":20,"type":"text"},"label":"Unit","name":"unit"},
  factor: {"help":"","kind":{"above":false,"max":null,"min":null,"optional":true,"si":null,"type":"number","unit":null,"usual":null,"whole":false},"label":"Factor","name":"factor"},
  options: {"help":"","kind":{"longest":400,"type":"text"},"label":"Options","name":"options"},
  restarts: {"help":"","kind":{"type":"flag"},"label":"Restarts","name":"restarts"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
};

/** @type {Record<keyof import("./types.js").ReadoutPatch, import("./types.js").Property>} */
export const READOUT_PROPERTIES = {
  name: {"help":"","kind":{"longest":40,"type":"text"},"label":"Name","name":"name"},
  quantity: {"help":"","kind":{"options":["time","x","y","vx","vy","speed","acceleration","momentum","kinetic","period","frequency","amplitude","length","extension","force","angle","incline","area","pressure"],"type":"choice"},"label":"Quantity","name":"quantity"},
  unit: {"help":"","kind":{"longest":20,"type":"text"},"label":"Unit","name":"unit"},
  locked: {"help":"","host_only":true,"kind":{"type":"flag"},"label":"Locked","name":"locked"},
};

Object.assign(KINDS.note.properties, NOTE_PROPERTIES);
Object.assign(KINDS.control.properties, CONTROL_PROPERTIES);
Object.assign(KINDS.readout.properties, READOUT_PROPERTIES);
