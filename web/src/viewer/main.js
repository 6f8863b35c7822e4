// Fills the element `#viewer`: from the JSON lines of a report, or from the
// coordinator's addresses in its `data-source` and `data-entries`.

import { listenToArrowKeys } from "../entry/page.js";
import { readBlocks } from "./blocks.js";
import { follow } from "./follow.js";
import { List } from "./list.js";

const root = document.getElementById("viewer");
if (root) {
  const list = new List(root);
  listenToArrowKeys();
  if (root.dataset.source) follow(list, root.dataset.source, root.dataset.entries);
  else readBlocks(list);
}
