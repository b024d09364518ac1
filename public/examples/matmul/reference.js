export default function ({ a, b, c, m, k, n }) {
  for (let row = 0; row < m; row++) {
    addRows(c.subarray(row * n, (row + 1) * n), a.subarray(row * k, (row + 1) * k), b);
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
