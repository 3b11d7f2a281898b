import axe from "axe-core";

export const violationsOn = async (page) => {
  // Evaluated rather than added as a script, which the page's policy would refuse.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(", ")}`);
};

/** What can be pressed but is under 44 pixels either way. A label is the target of the control in it. */
export const smallTargetsOn = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("button, a, input, select, summary")]
      .filter((control) => control.checkVisibility())
      .filter((control) => {
        const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
        return Math.min(width, height) < 44;
      })
      .map((control) => control.outerHTML.slice(0, 120)),
  );
