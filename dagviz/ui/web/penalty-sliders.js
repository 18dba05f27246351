import { keep } from "./dom.js";
import { PenaltyRow } from "./penalty-row.js";

class PenaltySliders {
  constructor(root) {
    this.row = new PenaltyRow((...message) => this.send(...message));
    root.append(this.row.element);
  }

  update(data) {
    this.row.update(data);
  }
}

export default keep(PenaltySliders);
