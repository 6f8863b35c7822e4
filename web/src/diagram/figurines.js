// The shapes of the six pieces, in a square of 100 by 100. They are drawn here and come from no font,
// so that they look the same on every device and on paper.

/**
 * `outlines` are filled with the piece's colour, each over the one before. `lines` lie inside them,
 * and are drawn in the opposite colour. `onBlack` are further lines where black outlines would merge.
 * @type {Record<string, {outlines: string[], lines: string, onBlack?: string}>}
 */
export const FIGURINES = {
  K: {
    outlines: [
      "M47 7h6v6h6v6h-6v9h-6v-9h-6v-6h6z",
      "M50 26c-6 0-10 5-10 10 0 7 6 13 10 22 4-9 10-15 10-22 0-5-4-10-10-10z",
      "M50 57c-5-13-13-21-23-21-9 0-15 6-15 14s7 13 14 19v14c8 6 40 6 48 0V69c7-6 14-11 14-19s-6-14-15-14c-10 0-18 8-23 21z",
    ],
    lines: "M50 58v6M29 68q21-6 42 0M29 76q21-6 42 0",
    onBlack: "M45 58c-4-10-10-17-18-17-6 0-10 4-10 9s5 9 10 13M55 58c4-10 10-17 18-17 6 0 10 4 10 9s-5 9-10 13",
  },
  Q: {
    outlines: [
      "M25 62 14 31l18 21-2-30 14 27 6-31 6 31 14-27-2 30 18-21-11 31c-3 3-4 7-3 10l4 11c-8 6-44 6-52 0l4-11c1-3 0-7-3-10z",
      "M13 22a5 5 0 1 0 .1 0zM30 13a5 5 0 1 0 .1 0zM50 9a5 5 0 1 0 .1 0zM70 13a5 5 0 1 0 .1 0zM87 22a5 5 0 1 0 .1 0z",
    ],
    lines: "M29 62q21-6 42 0M31 70q19-5 38 0M29 78q21-5 42 0",
  },
  R: {
    outlines: ["M25 16h11v7h8v-7h12v7h8v-7h11v17l-8 7v25l7 7v7h5v8H21v-8h5v-7l7-7V40l-8-7z"],
    lines: "M29 33h42M36 40h28M36 65h28M29 72h42M29 79h42",
  },
  B: {
    outlines: [
      "M50 70c-3 7-12 7-21 7-6 0-11 2-13 5l4 5c3-2 7-2 11-2 8 1 15 0 19-5 4 5 11 6 19 5 4 0 8 0 11 2l4-5c-2-3-7-5-13-5-9 0-18 0-21-7z",
      "M50 19c-11 7-20 16-20 27 0 6 3 10 8 13l-3 10c6 5 24 5 30 0l-3-10c5-3 8-7 8-13 0-11-9-20-20-27z",
      "M50 9a5 5 0 1 0 .1 0z",
    ],
    lines: "M50 33v16M42 41h16M41 59q9-3 18 0M39 66q11-3 22 0",
  },
  S: {
    outlines: [
      "M33 87c0-13 6-19 13-25 4-4 6-9 6-14-4 4-9 6-14 8-3 2-4 7-8 9-2 1-4-1-3-3-3 2-7 1-10-2s-3-6-1-10l11-19c1-3 3-5 6-7l-1-11 10 7 5-9 4 10c22 2 33 22 33 66z",
    ],
    lines: "M35 32l-2 4M21 52l-1 2M54 28c15 4 22 21 23 52",
  },
  P: {
    outlines: [
      "M50 19a10.5 10.5 0 0 0-7 18.5c-4 1.5-7 4-7 8h7c0 11-3 18-10 25-4 4-7 9-7 16h48c0-7-3-12-7-16-7-7-10-14-10-25h7c0-4-3-6.5-7-8A10.5 10.5 0 0 0 50 19z",
    ],
    lines: "",
  },
};

/**
 * The fairy pieces that magazines print as another piece, turned clockwise by so many degrees. The
 * LaTeX output has the same symbols. Any other fairy piece is a disc with its code.
 * @type {Record<string, [string, number]>}
 */
export const TURNED = {
  G: ["Q", 180],
  N: ["S", 180],
  RH: ["R", 180],
  BH: ["B", 180],
  BP: ["P", 180],
  LE: ["Q", 270],
  PA: ["R", 270],
  VA: ["B", 270],
  MA: ["S", 270],
  LI: ["Q", 90],
  RL: ["R", 90],
  BL: ["B", 90],
  CA: ["S", 90],
};
