// Mirrors engine/arithmetic.py and number_verdict in lessons/judging.py. One test runs both on the same cases.
"use strict";
/* exported numberVerdict */

/** @typedef {{values: number[], tolerance: number, is_share: boolean}} Key */

/** @param {string} token */
function literal(token) {
  let [digits, exponent] = token.split("e");
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new RangeError(`Is “${digits}” ${digits.replace(",", "")} or ${digits.replace(",", ".")}? Type the one that you mean.`);
  }
  for (const [group, point] of [",.", ".,"]) {
    const isGrouped = new RegExp(`^[1-9]\\d{0,2}([${group}]\\d{3})+([${point}]\\d*)?$`).test(digits);
    if (isGrouped && digits.split(/[.,]/).length > 2) digits = digits.split(group).join("");
  }
  return /^\d*[.,]?\d*$/.test(digits) ? Number(`${digits.replace(",", ".")}e${exponent || 0}`) : NaN;
}

/** @param {string} text */
function typedNumber(text) {
  const [signs, plain] = ["−–×·÷[]⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "--**/()0123456789-"];
  const bare = [...text.toLowerCase().replace(/[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+/g, "^$&")]
    .map((sign) => plain[signs.indexOf(sign)] || sign)
    .join("")
    .replace(/\*\*/g, "^")
    .trim()
    .replace(/^=/, "")
    .replace(/(\d)[\s'’](?=\d{3}(?!\d))/g, "$1");
  /** @type {string[]} */
  const left = bare.match(/[\d.,]+(?:e[-+]?\d+)?|[a-z]+(?:2|10)?|\S/g) || [];
  const { sqrt, exp, log, log2, log10, PI, E } = Math;
  const functions = new Map(Object.entries({ sqrt, "√": sqrt, exp, ln: log, log2, log10 }));
  const constants = new Map(Object.entries({ pi: PI, π: PI, e: E }));
  /** @param {string[]} wanted */
  const takes = (...wanted) => (wanted.includes(left[0]) ? left.shift() : "");
  /** @param {number} value */
  const finite = (value) => (Number.isFinite(value) ? value : NaN);

  /** @returns {number} */
  function total() {
    let value = product();
    for (let sign; (sign = takes("+", "-")); ) value += product() * (sign === "+" ? 1 : -1);
    return value;
  }
  function product() {
    let value = power();
    for (let sign; (sign = takes("*", "x", "/")); ) value = finite(sign === "/" ? value / power() : value * power());
    return value;
  }
  /** @returns {number} */
  function power() {
    const sign = takes("+", "-");
    if (sign) return power() * (sign === "+" ? 1 : -1);
    const value = atom() / (takes("%") ? 100 : 1);
    return takes("^") ? finite(value ** power()) : value;
  }
  /** @returns {number} */
  function atom() {
    const token = left.shift() || "?";
    const apply = functions.get(token);
    if (apply) return finite(apply(atom()));
    if (token !== "(") return constants.get(token) || literal(token);
    const value = total();
    return takes(")") ? value : NaN;
  }

  const value = text.length <= 200 ? total() : NaN;
  if (Number.isFinite(value) && !left.length) return value;
  throw new RangeError(`“${text.slice(0, 40)}” is not a number. Type one such as 0.25, 25%, 1/4 or 0.5*0.5.`);
}

/**
 * `right` is null where the learner is asked to type it another way.
 * @param {string} text @param {Key} key
 */
function numberVerdict(text, key) {
  let given;
  try {
    given = typedNumber(text);
  } catch (problem) {
    return { right: null, words: /** @type {Error} */ (problem).message };
  }
  /** @param {number} value */
  const fits = (value) => key.values.some((each) => Math.abs(value - each) <= key.tolerance * (1 + 1e-9) + 1e-9 * Math.abs(each));
  const [hasSign, wanted] = [text.includes("%"), key.values[0]];
  const other = hasSign ? given * 100 : given / 100;
  if (fits(given) || (fits(other) && hasSign !== key.is_share)) return { right: true, words: "" };
  if (!hasSign && fits(other) && wanted > 0 && wanted <= 1 && given > 1) {
    return { right: null, words: "Is that a percentage? Then it needs its sign." };
  }
  const isInHundredths = (key.is_share && given > 1 && !hasSign) || (hasSign && Math.abs(wanted) > 1);
  return { right: false, words: `That is too ${(isInHundredths ? other : given) > wanted ? "high" : "low"}.` };
}
