// One twin of a card: its diagram, and its part of the solution.

import { explain } from "../common/coordinator.js";
import { button, element, refill } from "../common/dom.js";
import { changed } from "../diagram/units.js";
import { Player } from "../solution/player.js";
import { drawSolution } from "../solution/solution.js";
import { withVariations } from "../solution/variations.js";

/** @import {Board, Exhibit, Line} from "../common/types.js" */

/** The variations get this long at first, and ten times as long whenever the user asks again. */
const [FIRST_SECONDS, MOST_SECONDS] = [3, 3000];

export class Twin {
  lines = element("div", "lines");
  status = element("p", "quiet more");
  hasAsked = false;

  /**
   * @param {Board} board
   * @param {Exhibit} exhibit
   * @param {(twin: Twin) => void} bringForward Puts this twin's diagram on the card.
   * @param {AbortSignal} signal Gives up the search for variations.
   */
  constructor(board, exhibit, bringForward, signal) {
    const { twins = [], boards, verdict } = exhibit;
    this.board = board;
    this.verdict = verdict;
    this.signal = signal;
    this.name = board.label ? `${board.label})` : "Zero position";
    // The twins' changes start from the first diagram, so on any other the reader is told which it is.
    const hasZeroPosition = twins[0]?.startsWith("a)");
    const which = board.label ? `Shown here is twin ${this.name}` : this.name;
    const isOther = hasZeroPosition || (board.label !== "" && board.label !== "a");
    const remarks = [...(board.remarks ?? []), ...(isOther ? [which] : [])];
    // Only the first diagram is printed, so its legend has to serve all twins.
    const explained = board === boards[0] ? boards : [board];
    const names = Object.assign({}, ...explained.map((it) => it.names));
    const ofTwins = explained.slice(1).flatMap((it) => changed([], it.diagram));
    this.player = new Player({ ...board, remarks, names }, twins, ofTwins);
    this.bringForward = () => bringForward(this);
    const label = (boards.length > 1 || board.label > "a") && element("h4", "label", this.name);
    this.element = element("div", "twin", label, element("div", "", this.lines, this.status));
    this.element.hidden = board.lines.length === 0 && !board.tasks;
    this.draw(board.lines);
  }

  /**
   * @param {Line[]} lines
   * @returns {void}
   */
  draw(lines) {
    const { parts, mainLine } = drawSolution(this.board, lines, this.verdict, (alike) => {
      this.bringForward();
      this.player.choose(alike);
    });
    this.lines.replaceChildren(...parts);
    this.player.load(mainLine);
  }

  /**
   * Asks for the variations, set play and tries, unless that has been done or the twin can have none.
   * @returns {Promise<void>}
   */
  async complete() {
    if (this.hasAsked || !this.board.tasks) return;
    this.hasAsked = true;
    await this.search(FIRST_SECONDS);
  }

  /**
   * @param {number} seconds
   * @returns {Promise<void>}
   */
  async search(seconds) {
    this.status.replaceChildren("Looking for variations, set play and tries…");
    try {
      const { lines, lacksTime } = await withVariations(this.board, seconds, this.signal);
      this.draw(lines);
      const again = button(`Look for ${10 * seconds} seconds`, () => this.search(10 * seconds));
      refill(
        this.status,
        lacksTime ? ["The time did not suffice for all the play. ", seconds < MOST_SECONDS && again] : [],
      );
    } catch (error) {
      if (!this.signal.aborted) this.status.replaceChildren(explain(error));
    }
  }
}
