import { expect, test } from 'vitest';
import { framesOf, picturesOf, wrongCellsOf } from './picture.ts';

const iota = (count: number) => Float64Array.from({ length: count }, (_, index) => index);

test.each([
  [[5, 6], { count: null, height: 5, width: 6, channels: 1 }],
  [[5, 6, 4], { count: null, height: 5, width: 6, channels: 4 }],
  [[2, 5, 6], { count: 2, height: 5, width: 6, channels: 1 }],
  [[2, 5, 6, 3], { count: 2, height: 5, width: 6, channels: 3 }],
  ...[[], [9], [1, 9], [0, 5, 6], [2, 2, 5, 6]].map((shape) => [shape, null]),
])('the frames of %j', (shape, frames) => expect(framesOf(shape)).toEqual(frames));

test('elements become pixels, and those that are no colour stand out', () => {
  const pixels = (...args) => picturesOf(...args).images.map(({ data }) => [...data]);
  expect(pixels(iota(8), [2, 2, 2], [0, 255])[1].slice(4, 8)).toEqual([5, 5, 5, 255]);
  expect(pixels(iota(16), [2, 2, 4], [0, 255])[0]).toEqual([...iota(16)]);
  expect(
    pixels(
      iota(16).map((i) => (i % 4 === 3 ? 1 : i)),
      [2, 2, 4],
      [0, 255],
    )[0].slice(4, 8),
  ).toEqual([4, 5, 6, 255]);
  const odd = pixels(Float64Array.of(NaN, -1, 3, 0), [2, 2], undefined, Uint8Array.of(0, 0, 0, 2));
  expect(odd[0].filter((_, index) => index % 4 === 1)).toEqual([95, 0, 255, 95]);
});

test('the junk in an unwritten integer is no part of the range', () => {
  const { range } = picturesOf(Float64Array.of(1, 2, 3, 0xfbadf00d), [2, 2], undefined, Uint8Array.of(0, 0, 0, 2));
  expect(range).toEqual([1, 3]);
});

test('there is a limit to the size and number of pictures', () => {
  expect(picturesOf(iota(3000), [2, 1500]).images[0]).toMatchObject({ width: 500, height: 1 });
  expect(picturesOf(iota(400), [100, 2, 2]).images).toHaveLength(16);
});

test('a texture is a picture at any size, in the range of its format', () => {
  const { images, range } = picturesOf(Float64Array.of(0.2, 0.4), [1, 2], undefined, undefined, 'rg8unorm');
  expect([range, ...images[0].data]).toEqual([[0, 1], 51, 102, 0, 255]);
});

test('one wrong element of a large picture marks its cell', () => {
  const status = new Uint8Array(2 * 100 * 640 * 4);
  const wrong = ((100 + 57) * 640 + 333) * 4 + 2;
  status[wrong] = 1;
  const marked = (frame) =>
    [...wrongCellsOf(status, framesOf([2, 100, 640, 4]), frame).firsts.entries()].filter(([, at]) => at >= 0);
  expect([marked(0), marked(1)]).toEqual([[], [[5 * 64 + 33, wrong]]]);
});

test('draws words of RGBA in colour, and distances with a sentinel in grey', () => {
  const drawn = (...words) => [...picturesOf(Uint32Array.from(words), [2, 2]).images[0].data.subarray(0, 8)];
  expect(drawn(0xff030201, 0x80060504, 0, 0xffffffff)).toEqual([1, 2, 3, 255, 4, 5, 6, 128]);
  expect(drawn(0, 0xffffffff, 2, 0xffffffff)).toEqual([0, 0, 0, 255, 255, 255, 255, 255]);
});
