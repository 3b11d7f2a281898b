// Reads the small part of TeX that a lesson's formulas use, into a tree of MathML's elements.

/** @typedef {{ tag: string, text?: string, parts?: Formula[], attributes?: Record<string, string> }} Formula */

const MAX_DEPTH = 12;

/** @param {string} pairs */
const table = (pairs) => new Map(pairs.split(/\s+/).map((pair) => /** @type {[string, string]} */ (pair.split(":"))));

const LETTERS = table(`alpha:α beta:β gamma:γ delta:δ epsilon:ε varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι
  kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π rho:ρ sigma:σ tau:τ upsilon:υ phi:ϕ varphi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ
  Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Phi:Φ Psi:Ψ Omega:Ω ell:ℓ infty:∞ partial:∂ degree:° circ:° %:% $:$ &:& #:# _:_`);
const OPERATORS = table(`times:× cdot:· div:÷ pm:± mp:∓ approx:≈ sim:∼ simeq:≃ propto:∝ equiv:≡ ne:≠ neq:≠ le:≤ leq:≤
  ge:≥ geq:≥ lt:< gt:> ll:≪ gg:≫ to:→ rightarrow:→ leftarrow:← Rightarrow:⇒ sum:∑ int:∫ dots:… ldots:… cdots:⋯ perp:⊥
  parallel:∥ prime:′ {:{ }:}`);
const TYPED_OPERATORS = table("-:− *:× ':′");
const SPACES = table(",:0.17em ;:0.28em quad:1em qquad:2em");
const FUNCTIONS = new Set("sin cos tan arcsin arccos arctan sinh cosh tanh ln log exp min max".split(" "));
const ACCENTS = table("vec:→ bar:‾ overline:‾ hat:^ dot:˙ ddot:¨");
/** The same accents, as marks that combine with the letter before them. */
const MARKS = table("→:\u20d7 ‾:\u0304 ^:\u0302 ˙:\u0307 ¨:\u0308");

const RELATION = /^[=<>≈∼≃∝≡≠≤≥≪≫→←⇒]$/;
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
const LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋";
const LEVEL = "0123456789+−";
const NUMBER = /\d+(?:(?:[.,]|\{,\})\d+)?/y;

/** @type {(parts: Formula[]) => Formula} */
const row = (parts) => (parts.length === 1 ? parts[0] : { tag: "mrow", parts });
/** @type {(width: string) => Formula} */
const space = (width) => ({ tag: "mspace", attributes: { width } });
/** @type {(text: string) => Formula} Capital Greek letters and signs are upright, as in print. */
const letter = (text) => ({
  tag: "mi",
  text,
  attributes: /[\p{Ll}A-Z]/u.test(text) ? undefined : { mathvariant: "normal" },
});

/**
 * @param {string} text
 * @returns {Formula}
 */
function operator(text) {
  const isTight = "/|′".includes(text);
  return { tag: "mo", text, attributes: { stretchy: "false", ...(isTight && { lspace: "0", rspace: "0" }) } };
}

class NotUnderstood extends Error {}

class Reader {
  #source;
  #at = 0;
  #depth = 0;

  /** @param {string} source */
  constructor(source) {
    this.#source = source;
  }

  /** @param {RegExp} pattern A sticky one. */
  #take(pattern) {
    pattern.lastIndex = this.#at;
    const [found] = pattern.exec(this.#source) ?? [""];
    this.#at += found.length;
    return found;
  }

  /** @param {RegExp} end */
  sequence(end) {
    /** @type {Formula[]} */
    const parts = [];
    for (;;) {
      const isSpaced = Boolean(this.#take(/\s+/y));
      end.lastIndex = this.#at;
      if (end.test(this.#source)) return parts;
      const before = parts.at(-1);
      const part = this.#scripted();
      const isAfterOperand = before && (before.tag !== "mo" || ")]|′".includes(before.text ?? ""));
      // A minus that is a sign takes no space.
      if (/^[−+±]$/.test(part.text ?? "") && !isAfterOperand) Object.assign(part.attributes ?? {}, { form: "prefix" });
      // TeX would run "20 N" and "m g sin θ" together.
      const isUnit = isSpaced && before?.tag === "mn";
      const isApart = isUnit || isFunction(part) || (before && isFunction(before));
      if (isApart && isAfterOperand && part.tag !== "mo") parts.push(space("0.17em"));
      parts.push(part);
    }
  }

  /** @returns {Formula} */
  #scripted() {
    const base = this.#atom();
    /** @type {{ sub?: Formula, sup?: Formula }} */
    const scripts = {};
    for (;;) {
      const mark = this.#take(/\s*[_^]|[⁰¹²³⁴-⁹⁺⁻]+|[₀-₉₊₋]+/y).trim();
      if (!mark) break;
      const place = mark === "^" || RAISED.includes(mark[0]) ? "sup" : "sub";
      if (scripts[place]) throw new NotUnderstood();
      scripts[place] = "^_".includes(mark) ? this.#script() : { tag: "mn", text: mark.normalize("NFKC") };
    }
    const { sub, sup } = scripts;
    if (sup?.text === "°" && !sub) return row([base, sup]);
    if (sub && sup) return { tag: "msubsup", parts: [base, sub, sup] };
    if (sub) return { tag: "msub", parts: [base, sub] };
    return sup ? { tag: "msup", parts: [base, sup] } : base;
  }

  /** Unlike TeX, this takes all of the number in 10^-12, which is what people mean. */
  #script() {
    const number = this.#take(/\s*-?\d+(\.\d+)?/y).trim();
    return number ? { tag: "mn", text: number.replace("-", "−") } : this.#argument();
  }

  /** @returns {Formula} */
  #argument() {
    this.#take(/\s+/y);
    const digit = this.#take(/\d/y);
    return digit ? { tag: "mn", text: digit } : this.#atom();
  }

  /** @returns {Formula} */
  #atom() {
    if (++this.#depth > MAX_DEPTH) throw new NotUnderstood();
    const atom = this.#plainAtom();
    this.#depth--;
    return atom;
  }

  /** @returns {Formula} */
  #plainAtom() {
    const number = this.#take(NUMBER);
    if (number) return { tag: "mn", text: number.replace("{,}", ",") };
    const next = this.#take(/.\p{M}*/suy);
    if (next === "{") {
      const group = row(this.sequence(/\}/y));
      this.#at++;
      return group;
    }
    if (next === "\\") return this.#command(this.#take(/[a-zA-Z]+|./sy));
    if (next === "~") return space("0.28em");
    if (next === "√") return { tag: "msqrt", parts: [this.#atom()] };
    if (next === "" || "}^_".includes(next)) throw new NotUnderstood();
    return /[\p{L}\p{N}°%∞]/u.test(next) ? letter(next) : operator(TYPED_OPERATORS.get(next) ?? next);
  }

  /**
   * @param {string} name
   * @returns {Formula}
   */
  #command(name) {
    if (/^[dt]?frac$/.test(name)) return { tag: "mfrac", parts: [this.#argument(), this.#argument()] };
    if (name === "sqrt" && this.#source[this.#at] !== "[") return { tag: "msqrt", parts: [this.#argument()] };
    if (name === "left" || name === "right") return this.#argument();
    if (name === " ") return space("0.28em");
    if (FUNCTIONS.has(name)) return { tag: "mi", text: name, attributes: { mathvariant: "normal" } };
    if (/^(text|textrm|mathrm)$/.test(name)) return this.#upright(name);
    const [symbol, sign, width, accent] = [LETTERS, OPERATORS, SPACES, ACCENTS].map((known) => known.get(name));
    if (symbol) return letter(symbol);
    if (sign) return operator(sign);
    if (width) return space(width);
    if (accent) return { tag: "mover", parts: [this.#argument(), operator(accent)], attributes: { accent: "true" } };
    throw new NotUnderstood();
  }

  /**
   * @param {string} name
   * @returns {Formula}
   */
  #upright(name) {
    const words = this.#take(/\{[^{}\\^_]*\}/y);
    if (words) return { tag: "mtext", text: words.slice(1, -1).replace(/[ ~]/g, "\u00a0") };
    if (name !== "mathrm") throw new NotUnderstood();
    return { tag: "mrow", parts: [this.#argument()], attributes: { class: "upright" } };
  }
}

/** @type {(part: Formula) => boolean} */
const isFunction = ({ tag, text = "", parts = [] }) =>
  tag === "msup" ? isFunction(parts[0]) : tag === "mi" && FUNCTIONS.has(text);

/**
 * @param {string} source What stands between the dollar signs.
 * @returns {Formula | null} Null if any of it is not understood. A line may break between the root's parts.
 */
export function readFormula(source) {
  try {
    /** @type {Formula[][]} */
    const sides = [[]];
    for (const part of new Reader(source).sequence(/$/y)) {
      if (part.tag === "mo" && RELATION.test(part.text ?? "")) sides.push([]);
      sides[sides.length - 1].push(part);
    }
    return { tag: "math", parts: sides.filter(({ length }) => length > 0).map((parts) => ({ tag: "mrow", parts })) };
  } catch (error) {
    if (error instanceof NotUnderstood) return null;
    throw error;
  }
}

/** @param {Formula} formula */
function bracketed(formula) {
  const text = formulaText(formula);
  return formula.tag === "mrow" || formula.tag === "mfrac" ? `(${text})` : text;
}

/** @type {(base: Formula) => string} */
const baseText = (base) => (base.tag === "mfrac" ? bracketed(base) : formulaText(base));

/**
 * @param {Formula} script
 * @param {"^" | "_"} mark
 */
function scriptText(script, mark) {
  const text = formulaText(script);
  const digits = mark === "^" ? RAISED : LOWERED;
  return /^[\d+−]+$/.test(text) ? text.replace(/./g, (it) => digits[LEVEL.indexOf(it)]) : mark + bracketed(script);
}

/**
 * A formula on one line, as in "T = 2π√(m/k)". A screen reader can speak that in any language.
 * @param {Formula} formula
 * @returns {string}
 */
export function formulaText({ tag, text = "", parts = [], attributes }) {
  const [first, second, third] = parts;
  switch (tag) {
    case "mo":
      return (RELATION.test(text) || /^[−+±×÷]$/.test(text)) && !attributes?.form ? ` ${text} ` : text;
    case "mspace":
      return " ";
    case "mfrac":
      return `${bracketed(first)}/${bracketed(second)}`;
    case "msqrt":
      return `√${bracketed(first)}`;
    case "mover":
      return bracketed(first) + MARKS.get(second.text ?? "");
    case "msub":
      return baseText(first) + scriptText(second, "_");
    case "msup":
      return baseText(first) + scriptText(second, "^");
    case "msubsup":
      return baseText(first) + scriptText(second, "_") + scriptText(third, "^");
    default: {
      // Without its brackets, the half in "½mv²" would seem to divide by all that follows.
      const isFactor = (/** @type {number} */ index) => parts[index] && parts[index].tag !== "mo";
      const each = parts.map((part, index) =>
        part.tag === "mfrac" && (isFactor(index - 1) || isFactor(index + 1)) ? bracketed(part) : formulaText(part),
      );
      return text + each.join("");
    }
  }
}
