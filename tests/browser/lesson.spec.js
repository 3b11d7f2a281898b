import { readFile } from "node:fs/promises";
import { expect, LAPTOP, PHONE, test } from "./support/test.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };
const cartMass = (pupil) => pupil.page.getByRole("textbox", { name: /^Cart mass/ });

test("lesson 1 runs from the code to the fitted line, with one pupil's WebSockets blocked", async ({
  server,
  person,
}) => {
  const origin = `http://classroom.test:${server.port}`;
  const teacher = await person();
  await teacher.page.goto(origin);
  await teacher.button("Start a class").click();
  await teacher.button("Gallery").click();
  await teacher.dialog.getByRole("button", { name: /mass and period/ }).click();
  await teacher.button("Start").click();
  const code = await teacher.page.locator(".code").textContent();
  await teacher.button("Draw new ones").click();
  await expect(teacher.button("Keep them")).toBeHidden();
  await teacher.button("Class table").click();

  const pupils = [
    { name: "Ada", masses: ["0.1", "0.4"], device: LAPTOP },
    { name: "=Ben", masses: ["0,2"], device: SMALL_PHONE },
    { name: "Cy", masses: ["0.3", "0.5"], device: LAPTOP, blocked: true },
  ];
  const [ada, ben, cy] = await Promise.all(
    pupils.map(async ({ name, masses, device, blocked }) => {
      const pupil = await person(null, { name: null, device });
      if (blocked) await pupil.page.routeWebSocket(/./, (socket) => socket.close());
      await pupil.join(`${origin}/join`, name, code);
      // On a phone the graph takes turns with the lesson's text.
      if (device === SMALL_PHONE) await pupil.button("Show the panel").tap();
      const instruments = pupil.page.getByRole("region", { name: "Instruments" });
      const period = instruments.locator("dt:text-is('Period') + dd");
      for (const mass of masses) {
        await cartMass(pupil).fill(mass);
        await pupil.keyboard.press("Enter");
        await expect(period).toHaveText("–");
        await pupil.press("Play");
        await expect(period).toHaveText(/\d s/);
        await pupil.button("Add to class table").click();
        await expect(pupil.notices).toContainText(`Added: Mass ${mass.replace(",", ".")} kg`);
        await pupil.press("Back to start");
      }
      return pupil;
    }),
  );
  expect(await cy.read(({ connection }) => connection.kind)).toBe("stream");

  // Neither a second press nor an early one adds a row.
  await ben.button("Add to class table").tap();
  await expect(ben.notices).toContainText("Already there: Mass 0.2 kg");
  await cartMass(ben).fill("0.6");
  await ben.keyboard.press("Enter");
  await ben.saved();
  await ben.button("Add to class table").tap();
  await expect(ben.notices).toContainText("no period yet");
  for (const name of ["Table", "Plot"]) await ben.button(name).tap();
  await expect(ben.dialog.locator(".plot")).toBeInViewport({ ratio: 1 });

  // A slip is typed in, seen by all, and taken out again by the one who made it.
  const rows = teacher.page.locator("#results tbody tr");
  await ada.button("Table").click();
  await ada.field("Mass (kg)").fill("0.2");
  await ada.field("Period (s)").fill("6,3");
  await ada.keyboard.press("Enter");
  await expect(rows).toHaveCount(6);
  await expect(ada.dialog.getByRole("button", { name: /^Remove/ })).toHaveCount(3);
  await ada.dialog.getByRole("button", { name: /^Remove Ada: .*6\.3/ }).click();
  await expect(rows).toHaveCount(5);

  for (const name of ["Squared y", "Fit a line"]) await teacher.page.getByRole("checkbox", { name }).check();
  await teacher.page.getByRole("checkbox", { name: "Names", exact: true }).check();
  await teacher.button("Period (s)").click();
  await expect(rows.locator("th")).toHaveText(["Cy", "Ada", "Cy", "=Ben", "Ada"]);
  await teacher.page.locator("#results").getByRole("button", { name: "Show large" }).click();
  await expect(teacher.dialog.locator(".plot")).toContainText(/Period² \(s²\).*=Ben/);
  const [, slope] = (await teacher.dialog.locator(".fit strong").textContent()).match(/^Slope (.*) s²\/kg$/);
  await teacher.button("Close").click();

  await teacher.page.getByRole("combobox", { name: "Decimal mark" }).selectOption("semicolon");
  const [csv] = await Promise.all([teacher.page.waitForEvent("download"), teacher.button("Export CSV").click()]);
  expect(await readFile(await csv.path(), "utf8")).toMatch(/"'=Ben";0,2;0,\d{3}/);

  // A room on the projector gives nothing away until the teacher asks, and then it agrees with the class's line.
  await teacher.button("Rooms").click();
  await teacher.page.getByRole("link", { name: "Enter the room of Ada" }).click();
  await teacher.page.getByRole("tab", { name: "Energy" }).click();
  await expect(teacher.page.getByRole("tabpanel")).toHaveText(/they are hidden too/, { useInnerText: true });
  await expect(teacher.page.getByRole("tabpanel").getByText("Elastic")).toBeHidden();
  await teacher.button("Hidden values").click();
  // At the start, the spring is stretched by 0.2 m.
  const elastic = teacher.page.getByRole("tabpanel").locator("dt:text-is('Elastic') + dd + dd");
  await expect(elastic).toHaveText(/\d J/);
  const stiffness = (2 * Number.parseFloat(await elastic.textContent())) / 0.2 ** 2;
  expect((stiffness * slope) / (4 * Math.PI ** 2)).toBeCloseTo(1, 2);
});

test("the fitted line is the least-squares one, and its slope has the right unit", async ({ server, person }) => {
  const { page } = await person();
  await page.goto(server.origin);
  const results = await page.evaluate(async () => {
    const { fitLine, quantityOf, slopeUnit } = await import("/assets/class/line-fit.js");
    const points = [1, 3, 2, 6].map((y, x) => [x, y]);
    const unit = (y, x) => slopeUnit(quantityOf(...y).unit, quantityOf(...x).unit);
    return {
      free: fitLine(points, false),
      pinned: fitLine(points, true),
      upright: fitLine(
        [1, 2, 3].map((y) => [0.1, y]),
        false,
      ),
      units: [unit(["F (N)"], ["v (m/s)", true]), unit(["k (N/m)"], ["m (kg)"]), unit(["n"], ["t (s)"])],
    };
  });
  expect(results).toEqual({
    free: { slope: expect.closeTo(1.4, 9), intercept: expect.closeTo(0.9, 9), r2: expect.closeTo(0.7, 9) },
    pinned: { slope: expect.closeTo(25 / 14, 9), intercept: 0, r2: expect.closeTo(121 / 196, 9) },
    upright: null,
    units: ["N/(m/s)²", "(N/m)/kg", "per s"],
  });
});
