// An exercise on the Lessons page: the sheet of a live class, with Python's session for its server.
import { keep } from "../web/dom.js";
import { Sheet } from "../web/sheet.js";
import { storeOf } from "../web/storage.js";

class Practice {
  /** @type {import("../web/dom.js").Send} */ send;

  constructor(root) {
    this.sheet = new Sheet(root, (action) => this.send("act", action), storeOf("sessionStorage"));
  }

  update(view) {
    this.sheet.update(view);
  }
}

export default keep(Practice);
