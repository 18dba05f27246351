import { keep } from "./dom.js";
import { PenaltyRow } from "./penalty-row.js";
/** @import { Send } from "./dom.js" */
/** @import { PenaltyRowData } from "./penalty-row.js" */

class PenaltySliders {
  /** @type {Send} */ send;

  constructor(root) {
    this.row = new PenaltyRow((...message) => this.send(...message));
    root.append(this.row.element);
  }

  /** @param {PenaltyRowData} data */
  update(data) {
    this.row.update(data);
  }
}

export default keep(PenaltySliders);
