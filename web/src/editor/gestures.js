// Works the editor's board by mouse, touch and keyboard.

import { symbol } from "../diagram/symbols.js";

/** @import {EditorBoard} from "./board.js" */
/** @import {Piece} from "./palette.js" */

/** A pointer that has moved fewer pixels than this has pressed, and not dragged. */
const LEAST_DRAG = 8;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {{clientX: number, clientY: number}} pointer
 * @returns {string | undefined}
 */
function squareUnder({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY)?.getAttribute("data-square") ?? undefined;
}

/**
 * Follows a pointer until it is let go, with a picture of the piece that it carries.
 * @param {PointerEvent} start
 * @param {Piece | undefined} piece
 * @param {(square: string | undefined, hasDragged: boolean) => void} letGo
 * @returns {void}
 */
function follow(start, piece, letGo) {
  const [ghost, ended] = [piece && symbol(piece), new AbortController()];
  let hasDragged = false;
  const listen = (
    /** @type {"pointermove" | "pointerup" | "pointercancel"} */ kind,
    /** @type {(event: PointerEvent) => void} */ handle,
  ) =>
    addEventListener(kind, (event) => event.pointerId === start.pointerId && handle(event), { signal: ended.signal });
  const end = () => {
    ghost?.remove();
    ended.abort();
  };
  listen("pointermove", ({ clientX, clientY }) => {
    hasDragged ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) >= LEAST_DRAG;
    if (!ghost || !hasDragged) return;
    ghost.classList.add("ghost");
    Object.assign(ghost.style, { left: `${clientX}px`, top: `${clientY}px` });
    document.body.append(ghost);
  });
  listen("pointercancel", end);
  listen("pointerup", (event) => {
    end();
    letGo(squareUnder(event), hasDragged);
  });
}

/**
 * @param {EditorBoard} board
 * @param {PointerEvent} event
 * @returns {void}
 */
function pointAtBoard(board, event) {
  const from = squareUnder(event);
  if (!from || event.button !== 0) return;
  const unit = board.takeSquare ? undefined : board.unitOn(from);
  follow(event, unit, (to, hasDragged) => {
    if (to === from || !hasDragged) board.press(from);
    else if (unit && to) board.move(from, to);
    else if (unit) board.erase(from);
  });
}

/**
 * @param {EditorBoard} board
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key meant anything.
 */
function obey(board, { key, shiftKey, ctrlKey, metaKey, altKey }) {
  // Players call the knight N, and problemists S.
  const code = key.toUpperCase().replace(/^N$/, "S");
  if (ctrlKey || metaKey || altKey) return false;
  if (key in ARROWS) board.moveCursor(...ARROWS[key]);
  else if (key === "Enter" || key === " ") board.press(board.cursor);
  else if (key === "Delete" || key === "Backspace") board.erase(board.cursor);
  else if (/^[KQRBSP]$/.test(code)) board.place({ colour: shiftKey ? "White" : "Black", code }, board.cursor);
  else return false;
  return true;
}

/**
 * @param {EditorBoard} board
 * @returns {void}
 */
export function listenToGestures(board) {
  board.board.addEventListener("pointerdown", (event) => pointAtBoard(board, event));
  board.board.addEventListener("keydown", (event) => obey(board, event) && event.preventDefault());
  board.palette.element.addEventListener("pointerdown", (event) => {
    const pressed = event.target instanceof Element && event.target.closest("button");
    const piece = pressed ? board.palette.pieces.get(pressed) : undefined;
    if (piece && event.button === 0) follow(event, piece, (square) => square && board.place(piece, square));
  });
}
