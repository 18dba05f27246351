import { short } from "./dom.js";

/**
 * @typedef {{ value: number, label: string }} Tick
 * @typedef {object} Axis
 * @property {string} [label]
 * @property {number} [min] An end that is left out follows the data.
 * @property {number} [max]
 * @property {boolean} [log]
 * @property {boolean} [integer]
 * @property {Tick[]} [marks] In place of round values.
 * @property {number} [leastTicks] For the x axis of a narrow chart.
 */

export class PlotAxis {
  /** @param {Axis} axis @param {number[]} values */
  constructor({ min, max, log = false, integer = false, marks }, values) {
    this.log = log;
    this.integer = integer;
    this.marks = marks;
    let [low, high] = [Infinity, -Infinity];
    for (const value of values) {
      if (this.holds(value)) [low, high] = [Math.min(low, this.warp(value)), Math.max(high, this.warp(value))];
    }
    if (low > high) [low, high] = [0, 1];
    const margin = 0.04 * (high - low) || 0.05 * Math.abs(high) || 1;
    this.low = min == null ? low - margin : this.warp(min);
    this.high = max == null ? high + margin : this.warp(max);
    if (!(this.high > this.low)) this.high = this.low + (Math.abs(this.low) || 1);
  }

  holds(value) {
    return Number.isFinite(value) && (!this.log || value > 0);
  }

  warp(value) {
    return this.log ? Math.log10(value) : value;
  }

  // 0 at the low end and 1 at the high end.
  share(value) {
    return (this.warp(value) - this.low) / (this.high - this.low);
  }

  // At most about `count` round values, with their labels.
  /** @param {number} count @returns {Tick[]} */
  ticks(count) {
    if (this.marks) return this.marks;
    const decades = this.log && this.high - this.low >= 2;
    const [low, high] = this.log && !decades ? [10 ** this.low, 10 ** this.high] : [this.low, this.high];
    const rough = Math.max((high - low) / Math.max(count, 2), decades || this.integer ? 1 : 0);
    const unit = 10 ** Math.floor(Math.log10(rough));
    const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.8);
    const first = Math.ceil(low / step - 1e-9);
    return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => {
      const value = decades ? 10 ** ((first + index) * step) : (first + index) * step;
      return { value, label: short(value, 12) };
    });
  }
}
