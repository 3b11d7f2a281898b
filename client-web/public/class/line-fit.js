// A straight line through measurements, and the words for its axes and its slope.

/**
 * Least squares in y. Through the origin, r² is still measured about the mean, so that the two fits compare.
 * @param {number[][]} points
 * @param {boolean} throughOrigin
 * @returns {{ slope: number, intercept: number, r2: number } | null} Nothing unless the points fix a line.
 */
export function fitLine(points, throughOrigin) {
  if (!points.some(([x]) => x !== (throughOrigin ? 0 : points[0][0]))) return null;
  /** @param {(x: number, y: number) => number} term */
  const sum = (term) => points.reduce((total, [x, y]) => total + term(x, y), 0);
  const mean = { x: sum((x) => x) / points.length, y: sum((_, y) => y) / points.length };
  const pivot = throughOrigin ? { x: 0, y: 0 } : mean;
  const slope = sum((x, y) => (x - pivot.x) * (y - pivot.y)) / sum((x) => (x - pivot.x) ** 2);
  const intercept = pivot.y - slope * pivot.x;
  const r2 = 1 - sum((x, y) => (y - slope * x - intercept) ** 2) / sum((_, y) => (y - mean.y) ** 2);
  return Number.isFinite(slope + intercept) ? { slope, intercept, r2 } : null;
}

/** @param {string} unit */
const bracketed = (unit) => (/[/·* ^²³]/.test(unit) ? `(${unit})` : unit);

/**
 * A column as an axis: "Period (s)", squared, is "Period² (s²)".
 * @param {string} heading
 * @param {boolean} squared
 */
export function quantityOf(heading, squared) {
  const [, plainName = heading, plainUnit = ""] = heading.match(/^(.*?)\s*\((.+)\)\s*$/) ?? [];
  const name = squared ? `${plainName}²` : plainName;
  const unit = squared && plainUnit ? `${bracketed(plainUnit)}²` : plainUnit;
  return { name, unit, label: unit ? `${name} (${unit})` : name };
}

/**
 * @param {string} y
 * @param {string} x
 */
export function slopeUnit(y, x) {
  if (x === y) return "";
  if (!x) return y;
  const divisor = /[/·* ]/.test(x) && !x.startsWith("(") ? `(${x})` : x;
  return y ? `${y.includes("/") && !y.startsWith("(") ? `(${y})` : y}/${divisor}` : `per ${x}`;
}
