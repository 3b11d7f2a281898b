import { plainText, readBlocks } from "../../client-web/public/ui/markup.js";
import { expect, test } from "./support/test.js";

/** A tree in short: tag(its parts), with a formula as its tags alone. */
function outline(part) {
  if (typeof part === "string") return part;
  if (part.formula) return outline(part.formula);
  return part.text ?? `${part.tag}${part.start ?? ""}(${(part.parts ?? []).map(outline).join("")})`;
}
const read = (text) => readBlocks(text).map(outline).join("");

test("text has paragraphs, lists, headings, tables and emphasis, however it was pasted", () => {
  const long = "A line that an editor wrapped because it had come to the edge of";
  for (const [text, tree] of [
    ["One\r\n\r\nTwo\r\nlines", "p(One)p(Twobr()lines)"],
    [`${long}\nthe page.`, `p(${long} the page.)`],
    ["## Do\n• Pull\r\n•\tLet go\nThen T² is found.", "h3(Do)ul(li(Pull)li(Let go))p(Then T² is found.)"],
    ["3. a\n   - b\n       - c\n4) d\n- e", "ol3(li(aul(li(b)li(c)))li(d))ul(li(e))"],
    ["| a | $|x|$ |\n|---|:-:|\n| *1* | |", "table(tr(th(a)th(math(mrow(|x|))))tr(td(em(1))td()))"],
    ["*a **b** c*, (**d**) ***e***", "p(em(a strong(b) c), (strong(d)) em(strong(e)))"],
    ["\\*a\\* \\$b\\$", "p(*a* $b$)"],
    ["$T = 2\\pi\\sqrt{\\frac{m}{k_1}}$", "p(math(mrow(T)mrow(=2πmsqrt(mfrac(mmsub(k1))))))"],
  ])
    expect(read(text)).toBe(tree);
});

test("what is not understood stays as it was typed", () => {
  for (const text of [
    ...["5 * 3 * 2", "m*g*h", "(a)*(b)*(c)", "*open", "****", "costs $5 and $6", "$5-$6", "5 $ or 6 $", "<b>x</b>"],
    ...["$\\frac{1}{2$", "$a}$", "$x^$", "$x^1^2$", "$\\href{a}{b}$", "$\\constructor$", "|x|", "-3 m", "# of swings"],
    `$${"{".repeat(20_000)}x${"}".repeat(20_000)}$`,
    `$${"\\sqrt".repeat(20_000)} x$`,
  ])
    expect(read(text)).toBe(`p(${text})`);
});

test("nesting is bounded, and a tree grows no faster than its text", () => {
  const depth = ({ parts = [] }) => 1 + parts.reduce((most, part) => Math.max(most, depth(part)), 0);
  const stairs = Array.from({ length: 400 }, (_, step) => `${"  ".repeat(step)}- *a **b`).join("\n");
  const ragged = `${"| a ".repeat(2000)}|\n${"| a | b |\n".repeat(2000)}`;
  for (const text of [stairs, ragged, "*a **b ".repeat(5000) + "c** d* ".repeat(5000), "$a ".repeat(20_000)]) {
    expect(depth({ parts: readBlocks(text) })).toBeLessThan(9);
    expect(read(text).length).toBeLessThan(3 * text.length);
  }
});

test("the plain form is one line that can be read aloud", () => {
  for (const [text, plain] of [
    ["Find **T**:\n\n- $T = 2\\pi\\sqrt{m/k}$\n- $T²$", "Find T: T = 2π√(m/k) T²"],
    ["$E=\\frac12 m v_0^2$ or $\\frac{a+b}{2}$", "E = (1/2)mv₀² or (a + b)/2"],
    ["$F = -mg\\sin\\theta \\approx 1{,}5 \\times 10^-12\\,\\text{N}$", "F = −mg sin θ ≈ 1,5 × 10⁻¹² N"],
    ["$30^\\circ$, $v_{max}$, $9.8\\ \\mathrm{m/s^2}$", "30°, v_(max), 9.8 m/s²"],
  ])
    expect(plainText(text)).toBe(plain);
});
