// Fills the element `#viewer`: from the JSON lines in `#exhibits`, as in a report, or from the
// coordinator's addresses in its `data-source` and `data-entries`.

import { listenToArrowKeys } from "../entry/page.js";
import { follow } from "./follow.js";
import { List } from "./list.js";

const root = document.getElementById("viewer");
if (root) {
  const list = new List(root);
  listenToArrowKeys();
  if (root.dataset.source) {
    follow(list, root.dataset.source, root.dataset.entries);
  } else {
    const rows = document.getElementById("exhibits")?.textContent.split("\n") ?? [];
    list.exhibits = rows.filter((row) => row.trim()).map((row) => JSON.parse(row));
    list.draw();
  }
}
