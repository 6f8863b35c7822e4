// What the coordinator sends and a report holds. `archive/src/report/exhibit` writes the entries,
// and `archive/src/editor` the rest.

/**
 * @typedef {object} Unit
 * @property {string} colour `White`, `Black` or `Neutral`.
 * @property {string} code Popeye's English code, such as `S` or `NH`.
 * @property {string[]} attributes
 * @property {string} square Such as `e4`, `e4A` on a higher level, or `hand`.
 *
 * @typedef {object} Plane One level of the board.
 * @property {string} level
 * @property {[string, string]} corners
 *
 * @typedef {object} Markings
 * @property {string[]} holes
 * @property {[string, string][]} grid The neighbouring squares between which a grid line runs.
 * @property {[string, string[]][]} special Each condition that names squares, and those squares.
 */

/**
 * @typedef {object} Line
 * @property {string} kind
 * @property {number} [half] 1 in the second half of a duplex.
 * @property {string} start How the position before the first move differs from the diagram.
 * @property {[string, string][]} steps Each half move, and the squares that it changes.
 * @property {string} [key] The text by which the line's variations are asked for.
 * @property {[number, string, string, string][]} [play] Each half move's depth, text, marks and changes.
 * @property {boolean} [cut] A limit has cut the play short.
 *
 * @typedef {object} Board One twin.
 * @property {string} label Empty for a diagram that is not searched.
 * @property {boolean} faulty
 * @property {string} stipulation
 * @property {string[]} [remarks]
 * @property {Plane[]} [planes]
 * @property {Markings} [markings]
 * @property {string} diagram
 * @property {string} [origin] Position A of `a=>b`.
 * @property {Record<string, string>} names
 * @property {string[]} [starters] The side that starts each half of a duplex.
 * @property {string[]} [tasks] For each half, the task whose variations can be asked for.
 * @property {Line[]} lines
 * @property {number} more
 *
 * @typedef {object} Exhibit One entry.
 * @property {string} file
 * @property {number} record
 * @property {number} line
 * @property {string} stipulation
 * @property {string} [id]
 * @property {string[]} [authors]
 * @property {string} [source]
 * @property {string} mark
 * @property {string} verdict
 * @property {boolean} known
 * @property {string} [cross_check]
 * @property {string} message
 * @property {string[]} notes
 * @property {{count?: string, text?: string} | null} intention
 * @property {string} [solution] As a magazine prints it.
 * @property {string} [duplicate]
 * @property {string[]} [twins]
 * @property {number} [more_twins]
 * @property {Board[]} boards
 *
 * @typedef {object} Play
 * @property {Line[]} keys
 * @property {Line} set_play
 * @property {Line} tries
 * @property {boolean} lacks_time
 */

/**
 * @typedef {object} Form
 * @property {string} id
 * @property {string} authors
 * @property {string} source
 * @property {Unit[]} units
 * @property {Unit[]} origin
 * @property {string} stipulation
 * @property {string[]} options
 * @property {string[]} conditions
 * @property {boolean} zero_position
 * @property {string[]} twins
 * @property {string} count
 * @property {string} solution
 * @property {string[]} comments
 *
 * @typedef {object} Mistake
 * @property {string} field
 * @property {number} [row]
 * @property {string} message
 *
 * @typedef {object} Preview
 * @property {Mistake[]} mistakes
 * @property {Markings | null} markings
 * @property {Plane[] | null} planes
 * @property {string[][]} imitators Their squares in the diagram, and in position A.
 * @property {string[]} twins
 *
 * @typedef {object} Choice A condition, piece, attribute, option or kind of twin.
 * @property {string} name
 * @property {string} words
 * @property {string} rule
 * @property {string[]} [synonyms]
 * @property {string} [takes] What has to follow its words.
 * @property {[string[], string][]} [options] The words and the meaning of each group of options.
 *
 * @typedef {Record<"conditions" | "pieces" | "attributes", Choice[]>} Choices
 */

/**
 * @template T
 * @typedef {{Ok: T, Err?: undefined} | {Ok?: undefined, Err: string}} Result
 */

export {};
