/** Puts each dot's name beside it, where it covers no other dot or name. Plot has nothing for that. */

export interface Point {
  text: string;
  x: number;
  y: number;
}

interface Box {
  left: number;
  right: number;
  y: number;
}

const [LETTER, LINE, GAP, RADIUS] = [6.2, 12, 9, 5];
const OFFSETS = [0, -1, 1, -2, 2, -3].flatMap((lines) => [GAP, -GAP].map((dx) => ({ dx, dy: lines * LINE })));

const overlap = (one: Box, other: Box): boolean =>
  one.left < other.right && other.left < one.right && Math.abs(one.y - other.y) < LINE - 1;

/** Positions are pixels from the frame's left. A negative `dx` is where the text ends. */
export function placeLabels(points: Point[], width: number): { text: string; dx: number; dy: number }[] {
  const taken: Box[] = points.map(({ x, y }) => ({ left: x - RADIUS, right: x + RADIUS, y }));
  return points.map(({ text, x, y }) => {
    const choices = OFFSETS.map(({ dx, dy }) => {
      const left = x + dx - (dx < 0 ? text.length * LETTER : 0);
      const box = { left, right: left + text.length * LETTER, y: y + dy };
      const isOutside = box.left < 0 || box.right > width + GAP;
      return { dx, dy, box, faults: taken.filter((other) => overlap(box, other)).length + 9 * +isOutside };
    });
    const { dx, dy, box } = choices.reduce((best, each) => (each.faults < best.faults ? each : best));
    taken.push(box);
    return { text, dx, dy };
  });
}
