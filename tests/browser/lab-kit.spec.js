import { expect, test } from "./support/test.js";

const nail = (x, y) => ({ x, y, fixed: true, shape: "hidden" });

test("lab kit is fetched for the scenes that use it, and does not show a hidden mass", async ({ server, person }) => {
  const room = await server.room(
    JSON.stringify({
      settings: { width: 600, height: 400, contacts: "solid" },
      masses: [
        { x: 100, y: 300, radius: 50, mass: 0.1 },
        { x: 300, y: 300, radius: 50, mass: 0.1 },
        nail(400, 50),
        nail(580, 230),
        { x: 460, y: 170, radius: 40, mass: 0.1 },
      ],
      springs: [{ a: 3, b: 4, kind: "rod", solid: true }],
    }),
  );
  const host = await person(room.url("host"));
  const isFetched = () =>
    host.page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("lab-")));
  expect(await isFetched()).toBe(false);

  const change = (id, properties) => room.run({ type: "change_masses", ids: [id], ...properties });
  const shows = (place, colour) => expect.poll(() => host.colourAt(place)).toBe(colour);
  await room.run({ type: "change_settings", backdrop: "lab" });
  await change(1, { shape: "weight" });
  await change(2, { shape: "cart", rail: "horizontal" });
  await change(5, { shape: "block" });
  const [wall, brass, wood] = ["#f1f5f7", "#d9a93c", "#dda765"];
  await shows([300, 292], "#3f78d8");
  await shows([200, 12], "#e6cba2");
  await shows([200, 244], "#9aa5b4");
  // The block lies along a ramp of 45°, so a corner points straight down.
  await shows([460, 122], wood);

  // The stack grows with the mass, unless that is hidden.
  await shows([125, 297], wall);
  await change(1, { mass: 0.4 });
  await shows([125, 295], brass);
  const weight = async (mass) => {
    await change(1, { mass, hide_mass: true });
    await expect.poll(() => host.read(({ scene }) => scene.masses.get(1).mass)).toBe(mass);
    await host.painted();
    return host.page.locator("#canvas").evaluate((canvas) => canvas.toDataURL());
  };
  expect((await weight(0.2)) === (await weight(0.9))).toBe(true);

  await host.page.emulateMedia({ colorScheme: "dark" });
  await shows([200, 380], "#1c222e");
});
