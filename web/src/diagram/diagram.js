// A whole position: all levels of its board, and the units in hand.

import { element, having } from "../common/dom.js";
import { USUAL_PLANE, drawPlane } from "./plane.js";
import { symbol } from "./symbols.js";
import { describe } from "./units.js";

/** @import {Plane} from "../common/types.js" */
/** @import {Scene} from "./plane.js" */

/**
 * @param {Scene} scene
 * @param {Plane[] | null | undefined} planes
 * @param {Record<string, string>} names The names of fairy pieces, by code.
 * @returns {HTMLElement}
 */
export function drawPosition(scene, planes, names) {
  const inHand = scene.units.filter((unit) => unit.square === "hand");
  const board = element(
    "div",
    "board",
    ...(planes ?? [USUAL_PLANE]).map((plane) => drawPlane(plane, scene)),
    inHand.length > 0 && element("p", "hand", "In hand ", ...inHand.map(symbol)),
  );
  return having(board, { role: "img", "aria-label": describe(scene.units, names) });
}
