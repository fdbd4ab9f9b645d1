// Works out the tests on a state that `analyze/play/machine.rs` writes.

/** @typedef {number | [string, ...any[]]} Formula */
/** @typedef {number[]} State The position of each slot's value. */

/**
 * @param {Formula} formula
 * @param {State} state
 * @returns {number}
 */
export function valueOf(formula, state) {
  if (typeof formula === "number") return formula;
  const operand = (/** @type {number} */ at) => valueOf(formula[at] ?? 0, state);
  const operands = () => formula.slice(1).map((it) => valueOf(it, state));
  switch (formula[0]) {
    case "is":
      return Number(state[formula[1]] === formula[2]);
    case "slot":
      return state[formula[1]];
    case "all":
      for (let at = 1; at < formula.length; at++) if (!operand(at)) return 0;
      return 1;
    case "not":
      return Number(!operand(1));
    case "at most 0":
      return Number(operand(1) <= 0);
    case "pick":
      return operand(1) < 0 ? 0 : operand(2 + operand(1));
    case "first":
      for (let at = 1; at < formula.length; at += 2) if (operand(at)) return operand(at + 1);
      return 0;
    case "sum":
      return operands().reduce((sum, it) => sum + it, 0);
    case "maximum":
      return Math.max(...operands());
    case "product":
      return operand(1) * operand(2);
    case "quotient":
      return Math.floor(operand(1) / Math.max(operand(2), 1));
    case "remainder":
      return operand(1) % operand(2);
    default:
      throw new Error(`unknown operation ${formula[0]}`);
  }
}
