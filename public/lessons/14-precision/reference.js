export default function ({ x, out, rows }) {
  for (let r = 0; r < rows; r++) {
    const row = x.subarray(r * 8, r * 8 + 8);
    const mean = row.reduce((sum, value) => sum + value) / 8;
    for (const value of row) out[r] += (value - mean) ** 2 / 8;
  }
}
