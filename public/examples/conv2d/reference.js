const part = (array, index, length) => array.subarray(index * length, (index + 1) * length);

export default function ({ x, w, y, height, width, cin, cout, size }) {
  const reach = (size - 1) / 2;
  for (let pixel = 0; pixel < height * width; pixel++) {
    for (let tap = 0; tap < size * size; tap++) {
      const row = Math.floor(pixel / width) + Math.floor(tap / size) - reach;
      const col = (pixel % width) + (tap % size) - reach;
      if (row < 0 || row >= height || col < 0 || col >= width) continue;
      addRows(part(y, pixel, cout), part(x, row * width + col, cin), part(w, tap, cin * cout));
    }
  }
}

// Adds to `sums` each row of `matrix`, times its factor. Taking four rows at a time is over twice as fast.
function addRows(sums, factors, matrix) {
  const width = sums.length;
  let i = 0;
  for (; i + 4 <= factors.length; i += 4) {
    const [p, q, r, s] = [factors[i], factors[i + 1], factors[i + 2], factors[i + 3]];
    for (let col = 0, at = i * width; col < width; col++, at++)
      sums[col] += p * matrix[at] + q * matrix[at + width] + r * matrix[at + 2 * width] + s * matrix[at + 3 * width];
  }
  for (; i < factors.length; i++) {
    for (let col = 0; col < width; col++) sums[col] += factors[i] * matrix[i * width + col];
  }
}
