import { sheet, xsp } from "./scenes.js";

/** Numbers from 0 to 1 that are the same in every run. */
export function seeded(seed = 1) {
  return () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
}

/** A sheet whose link number `i` has the parts that `partsOf(i)` gives, if any. */
export function sheetWith(side, partsOf) {
  const plain = sheet(side);
  const links = plain.match(/^spng /gm).length;
  const parts = Array.from({ length: links }, (_, i) => partsOf(i + 1) && `+spng ${i + 1} ${partsOf(i + 1)}`);
  return `${plain}+format 2\n${parts.filter(Boolean).join("\n")}\n`;
}

/** A quivering net with no order in it: uneven places, four links from each mass to others near it, and shuffled ids. */
export function net(side) {
  const random = seeded();
  const [count, gap] = [side * side, 480 / side];
  const ids = Array.from({ length: count }, (_, i) => [random(), i + 1])
    .sort(([a], [b]) => a - b)
    .map(([, id]) => id);
  const places = ids.map((_, i) => [80 + ((i % side) + random()) * gap, 40 + (Math.floor(i / side) + random()) * gap]);
  const [masses, links] = [[], []];
  for (const [i, [x, y]] of places.entries()) {
    masses[ids[i] - 1] = `mass ${ids[i]} ${x} ${y} ${20 * Math.sin(y / 60)} ${20 * Math.sin(x / 45)} 1 1`;
    const near = [0, 1, 2, 3].map(() => [1 - Math.floor(3 * random()), 1 + Math.floor(2 * random())]);
    const others = near.filter(
      ([across, up]) => places[i + up * side] && places[(i % side) + across] && (i % side) + across < side,
    );
    links[ids[i] - 1] = others.map(([across, up]) => {
      const other = i + up * side + across;
      return `${ids[i]} ${ids[other]} 100 0.1 ${Math.hypot(places[other][0] - x, places[other][1] - y)}`;
    });
  }
  return xsp(
    "step 0.025",
    masses.join("\n"),
    links
      .flat()
      .map((link, i) => `spng ${i + 1} ${link}`)
      .join("\n"),
  );
}

/** Coloured balls that fill the world, and fly through each other so that the server has little to do. */
export function balls(side) {
  const random = seeded();
  const lines = Array.from({ length: side * side }, (_, i) => [
    `mass ${i + 1} ${10 + 620 * random()} ${10 + 550 * random()} ${40 * random() - 20} ${40 * random() - 20} 1 1`,
    `+mass ${i + 1} radius ${(150 + 150 * random()) / side} colour ${["e5600b", "0a6cd6", "22b573"][i % 3]}`,
  ]);
  return xsp("+format 2", lines.flat().join("\n"));
}
