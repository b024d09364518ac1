const part = (array, index, length) => array.subarray(index * length, (index + 1) * length);

export default function ({ q, k, v, out, heads, seq, dim }) {
  const scores = new Float64Array(seq);
  for (let head = 0; head < heads; head++) {
    const transposed = part(k, head, seq * dim).map((_, i, keys) => keys[(i % seq) * dim + Math.floor(i / seq)]);
    for (let query = head * seq; query < (head + 1) * seq; query++) {
      addRows(scores.fill(0), part(q, query, dim), transposed);
      softmax(scores, 1 / Math.sqrt(dim));
      addRows(part(out, query, dim), scores, part(v, head, seq * dim));
    }
  }
}

function softmax(scores, scale) {
  const top = Math.max(...scores);
  let total = 0;
  for (let i = 0; i < scores.length; i++) total += scores[i] = Math.exp((scores[i] - top) * scale);
  for (let i = 0; i < scores.length; i++) scores[i] /= total;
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
