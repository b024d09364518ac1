// For each example that does not play: inputs that show what it does, and a diagram of those and of its real outputs.
import type { WrittenCase } from '../../src/contract/edit/add-case.ts';
import { bars, BLUE, cells, colourOf, dot, GREEN, GREY, image, line, ORANGE, sign } from './figures.ts';
import type { Box, Tensor } from './figures.ts';

export interface Scene {
  /** The name of one of the example's cases, or a case to add. */
  on: string | Omit<WrittenCase, 'name'>;
  /** From the inputs and outputs, by name. */
  draw(tensors: Record<string, Tensor>): string[];
}

const { abs, cos, exp, floor, hypot, max, round, sin, PI } = Math;

const list = (length: number, at: (i: number) => number): { values: number[] } => ({
  values: Array.from({ length }, (_, i) => at(i)),
});
const grid = (rows: number, columns: number, at: (row: number, column: number) => number): { values: number[] } =>
  list(rows * columns, (i) => at(floor(i / columns), i % columns));
const vector = (values: number[]): Tensor => ({ shape: [values.length], values });

/** Looks random, from 0 to 1, and is the same every time. */
const scatter = (i: number): number => abs(sin(12.9898 * (i + 1)) * 43758.5453) % 1;
const bump = (offset: number, width: number): number => exp(-((offset / width) ** 2));
const waves = (rows: number, columns: number, phase = 0): { values: number[] } =>
  grid(rows, columns, (row, column) => sin(0.45 * row + 0.3 * column + phase));

/** A letter shows which way round a matrix is. */
const LETTER = [
  '............',
  '.##########.',
  '.##########.',
  '.....##..##.',
  '.....##..##.',
  '.....##..##.',
  '.........##.',
  '............',
];
const letter = grid(8, 12, (row, column) => (LETTER[row]![column] === '#' ? 1 : (row + column) / 60));

const TOP: Box = [24, 18, 272, 56];
const BOTTOM: Box = [24, 106, 272, 56];
const DOWN = sign('↓', 160, 90);

const linear = {
  x: waves(8, 8),
  w: grid(8, 8, (row, column) => cos(0.5 * (row - column))),
  bias: list(8, (i) => i / 8 - 0.5),
};
const drawLinear =
  (name: string) =>
  ({ x, w, bias, y }: Record<string, Tensor>): string[] => [
    cells(x, 60, 50, 8),
    sign('×', 110, 50),
    cells(w, 160, 50, 8),
    sign('+', 210, 50),
    cells(bias, 234, 50, 8),
    sign(name, 60, 130),
    bars(y, [104, 100, 192, 62], ORANGE),
  ];

const transposing = (x: Scene['on']): Scene => ({
  on: x,
  draw: ({ x, out }) => [cells(x, 88, 90, 11), sign('→', 180, 90), cells(out, 250, 90, 11)],
});

export const SCENES: Record<string, Scene> = {
  'vector-add': {
    on: { dims: { len: 34 }, inputs: { a: list(34, (i) => 1.1 + sin(i / 2)), b: list(34, (i) => i / 15) } },
    draw: ({ a, b, out }) => [
      bars(a, [40, 14, 256, 34], BLUE),
      sign('+', 22, 76),
      bars(b, [40, 56, 256, 34], GREEN),
      sign('=', 22, 140),
      bars(out, [40, 102, 256, 64], ORANGE),
    ],
  },
  blur: {
    on: 'flag',
    draw: ({ zeroed, out }) => [
      image(zeroed, [16, 28, 124, 124]),
      sign('→', 160, 90),
      ...[0, 1, 2, 3].map((i) =>
        image(out, [180 + 64 * (i % 2), 28 + 64 * floor(i / 2), 60, 60], (i * out.values.length) / 4),
      ),
    ],
  },
  sharpen: {
    on: 'rings',
    draw: (all) => [image(all.image, [12, 40, 132, 99]), sign('→', 160, 90), image(all.out, [176, 40, 132, 99])],
  },
  particles: {
    on: {
      dims: { count: 400 },
      params: { dt: 0.02, lifetime: 90 },
      inputs: {
        ps: {
          members: {
            // Nine jets, each with particles of every age.
            pos: grid(400, 3, (i, axis) => {
              const [time, speed] = [1.6 * scatter(i), (i % 9) - 4];
              return [4 + 0.8 * speed * time, (8.2 - 0.2 * abs(speed)) * time - 4.9 * time ** 2, 0][axis];
            }),
            vel: { constant: 0 },
            age: list(400, (i) => floor(80 * scatter(i))),
          },
        },
      },
    },
    draw: ({ 'next.pos': { values: pos }, 'next.age': age }) =>
      Array.from(age.values, (old, i) =>
        dot(160 + 27 * (pos[3 * i] - 4), 166 - 44 * pos[3 * i + 1], colourOf(1 - old / 82)),
      ),
  },
  sum: {
    on: { dims: { len: 16 }, inputs: { x: list(16, (i) => (1 + floor(8 * scatter(i))) / 8) } },
    draw: ({ x, total }) => [
      bars(x, TOP, BLUE),
      ...list(16, (i) => 32.5 + 17 * i).values.map((from) => line(from, 80, 160, 132)),
      sign(`Σ = ${total.values[0]}`, 160, 150),
    ],
  },
  'prefix-sum': {
    on: { dims: { len: 28 }, inputs: { x: list(28, (i) => 1 + floor(9 * scatter(i) ** 2)) } },
    draw: ({ x, out }) => [bars(x, [24, 18, 272, 40], BLUE), sign('↓', 160, 76), bars(out, [24, 72, 272, 90], ORANGE)],
  },
  histogram: {
    on: {
      dims: { len: 576, bins: 24 },
      inputs: {
        x: grid(24, 24, (row, column) => round(11.5 + 6 * sin(row / 3.2) + 5.4 * cos(column / 2.6 + row / 9))),
      },
    },
    draw: ({ x, counts }) => [
      cells({ ...x, shape: [24, 24] }, 76, 90, 5),
      sign('→', 154, 90),
      ...Array.from(counts.values, (count, bin) =>
        bars(vector([count]), [172 + 5.6 * bin, 30, 5.6, 120], colourOf(bin / 23), [
          0,
          max(...Array.from(counts.values)),
        ]),
      ),
    ],
  },
  transpose: transposing({ dims: { rows: 8, cols: 12 }, inputs: { x: letter } }),
  'strided-transpose': transposing({
    dims: { rows: 8, cols: 12 },
    inputs: { x: { ...grid(8, 12, (row, column) => 12 * row + column), strides: [14, 1] } },
  }),
  compaction: {
    on: { dims: { len: 32 }, params: { threshold: 0.5 }, inputs: { x: list(32, scatter) } },
    draw: ({ x, kept, count }) => [
      bars(x, TOP, (value) => (value > 0.5 ? ORANGE : GREY)),
      DOWN,
      bars(vector(Array.from(kept.values).slice(0, count.values[0])), [24, 106, 8.5 * count.values[0], 56], ORANGE),
    ],
  },
  'radix-sort': {
    on: { dims: { len: 40 }, inputs: { keys: list(40, (i) => 8 + floor(92 * scatter(i))) } },
    draw: ({ keys, sorted }) => [
      bars(keys, TOP, (key) => colourOf(key / 100)),
      DOWN,
      bars(sorted, BOTTOM, (key) => colourOf(key / 100)),
    ],
  },
  matmul: {
    on: {
      dims: { m: 12, k: 8, n: 12 },
      inputs: { a: waves(12, 8), b: grid(8, 12, (row, column) => cos(0.45 * column - 0.3 * row)) },
    },
    draw: ({ a, b, c }) => [
      cells(a, 40, 90, 7),
      sign('×', 83, 90),
      cells(b, 140, 90, 7),
      sign('=', 200, 90),
      cells(c, 262, 90, 7),
    ],
  },
  matvec: {
    on: { dims: { rows: 12, cols: 12 }, inputs: { w: waves(12, 12), x: list(12, (i) => cos(0.3 * i)) } },
    draw: ({ w, x, y }) => [
      cells(w, 100, 90, 11),
      sign('×', 188, 90),
      cells(x, 214, 90, 11),
      sign('=', 244, 90),
      cells(y, 274, 90, 11),
    ],
  },
  'matvec-q4': {
    on: {
      dims: { rows: 16, cols: 32 },
      inputs: {
        q: grid(16, 4, (row, word) =>
          list(8, (i) => round(7.5 + 7.5 * sin(0.45 * row + 0.3 * (8 * word + i))) * 16 ** i).values.reduce(
            (a, b) => a + b,
          ),
        ),
        scales: { constant: 0.1 },
        x: list(32, (i) => cos(0.3 * i)),
      },
    },
    draw: ({ q, x, y }) => [
      cells({ shape: [16, 32], ...list(512, (i) => (q.values[i >> 3] >>> (4 * (i % 8))) & 15) }, 116, 82, 6),
      sign('4 bits each', 116, 150),
      sign('×', 230, 82),
      cells(x, 250, 90, 5),
      sign('=', 272, 82),
      cells(y, 296, 82, 6),
    ],
  },
  conv2d: {
    on: {
      dims: { height: 16, width: 16, cin: 1, cout: 1, size: 3 },
      inputs: {
        x: grid(16, 16, (row, column) => Number(hypot(row - 7.5, column - 7.5) < 5.6)),
        w: { values: [-0.5, 0, 0.5, -1, 0, 1, -0.5, 0, 0.5] },
      },
    },
    draw: ({ x, w, y }) => [
      cells({ ...x, shape: [16, 16] }, 66, 90, 7),
      sign('∗', 134, 90),
      cells({ ...w, shape: [3, 3] }, 160, 90, 9),
      sign('=', 186, 90),
      cells({ ...y, shape: [16, 16] }, 254, 90, 7),
    ],
  },
  softmax: {
    on: { dims: { rows: 1, cols: 36 }, inputs: { x: list(36, (i) => 1.6 * sin(i / 2.2) + 2.4 * bump(i - 18, 7)) } },
    draw: ({ x, y }) => [bars(x, TOP, BLUE), DOWN, bars(y, BOTTOM, ORANGE)],
  },
  'layer-norm': {
    on: {
      dims: { rows: 1, cols: 36 },
      params: { eps: 0.00001 },
      inputs: { x: list(36, (i) => 5 + sin(i / 2) + 0.6 * sin(i / 5)), gamma: { constant: 1 }, beta: { constant: 0 } },
    },
    draw: ({ x, y }) => [bars(x, TOP, BLUE), DOWN, bars(y, BOTTOM, ORANGE)],
  },
  'linear-gelu': { on: { dims: { m: 8, k: 8, n: 8 }, inputs: linear }, draw: drawLinear('GELU') },
  'linear-relu': { on: { dims: { batch: 8, fan_in: 8, fan_out: 8 }, inputs: linear }, draw: drawLinear('ReLU') },
  attention: {
    on: {
      dims: { heads: 1, seq: 16, dim: 16 },
      // With `v` the identity, the output is the weights themselves.
      inputs: {
        q: grid(16, 16, (row, column) => cos((PI * (row - column)) / 8)),
        k: grid(16, 16, (row, column) => cos((PI * (row + column)) / 8)),
        v: grid(16, 16, (row, column) => Number(row === column)),
      },
    },
    draw: ({ q, k, v, out }) => [
      ...[q, k, v].flatMap((one, i) => [sign('qkv'[i], 44, 36 + 54 * i), cells(one, 86, 36 + 54 * i, 3)]),
      sign('→', 134, 90),
      cells(out, 226, 90, 8.5),
    ],
  },
  tuning: {
    on: {
      dims: { len: 64, taps: 8 },
      inputs: { x: list(64, (i) => sin(i / 6) + 1.6 * scatter(i) - 0.8), w: { constant: 0.125 } },
    },
    draw: ({ x, out }) => [bars(x, TOP, BLUE), DOWN, bars(out, BOTTOM, ORANGE)],
  },
  'reduction-tree': {
    on: { dims: { rows: 1, width: 16 }, inputs: { x: list(16, (i) => 1 + floor(5 * scatter(i))) } },
    draw({ x, out }) {
      const place = (level: number, i: number): [number, number] => [24 + 17 * 2 ** level * (i + 0.5), 40 + 26 * level];
      const edges = [0, 1, 2, 3].flatMap((level) =>
        Array.from(
          { length: 16 >> level },
          (_, i) => line(...place(level, i), ...place(level + 1, i >> 1)) + dot(...place(level + 1, i >> 1), ORANGE),
        ),
      );
      return [...edges, cells(x, 160, 30, 17), sign(String(out.values[0]), 160, 160)];
    },
  },
};

/** For each example that plays, the frame at which it is worth a picture. */
export const FRAMES: Record<string, number> = {
  julia: 0,
  fluid: 150,
  life: 60,
  'reaction-diffusion': 200,
  'n-body': 20,
  'pixel-sort': 45,
};
