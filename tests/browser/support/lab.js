import { xsp } from "./scenes.js";

/**
 * At 500 units to the metre: Weight (2) hangs at rest on Spring (5) of 20 N/m, and Bob (4) starts 0.5 m from its pivot
 * on a rod (6), 36.87° from the vertical. Controls and readouts are numbered from 7, in that order.
 */
export const lab = (...more) =>
  xsp(
    ...["step 0.004166666666666667", "frce 0 1 4905 0", "wall 0 0 0 0", "+format 3"],
    ...['title "Lab"', "width 640", "height 480", "scale 500", "speed 1", "contacts solid"].map((it) => `+scene ${it}`),
    ...["mass 1 130 440 0 0 -1 1", "mass 2 130 215.475 0 0 0.1 1", '+mass 2 radius 22 name "Weight"'],
    ...["mass 3 420 400 0 0 -1 1", "mass 4 570 200 0 0 0.2 1", '+mass 4 radius 16 name "Bob"'],
    ...["spng 1 1 2 20 0 200", '+spng 1 style coil name "Spring"', "spng 2 3 4 1 0 250", "+spng 2 kind rod"],
    ...more,
  );

export const CONTROLS = [
  '+control 1 masses 2 property mass min 50 max 500 step 10 unit "g" factor 0.001 name "Load"',
  '+control 2 property gravity_strength style choice options "Earth=9.81;Moon=1.62" name "Planet"',
  '+control 3 springs 1 property damping style switch min 0 max 2 name "Damper"',
  '+control 4 masses 4 property vx style button min 1 name "Push"',
];

export const READOUTS = [
  '+readout 1 springs 1 quantity extension unit "cm" name "Extension"',
  '+readout 2 masses 2 quantity period name "Period"',
  '+readout 3 springs 1 quantity force name "Tension"',
  '+readout 4 springs 2 quantity angle name "Angle"',
];

/** Starts a class with Play rights, and has `pupil` join it. The room is theirs, with the teacher's key. */
export async function joinToPlay(server, pupil, scene) {
  const { id, code, key } = await server.class(scene);
  const asTeacher = async (method, route, body) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const request = { method, headers: { Authorization: `Bearer ${key}` }, body: text };
    const response = await fetch(`${server.origin}/api/v1/classes/${id}${route}`, request);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  await asTeacher("PATCH", "", { rights: "play" });
  await pupil.join(`${server.origin}/join#${code}`, "Ada");
  return { asTeacher, room: server.roomAt(pupil.page.url().replace(/#.*/, `#${key}`)) };
}
