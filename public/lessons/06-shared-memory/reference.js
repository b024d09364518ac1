export default function ({ x, out, rows }) {
  for (let r = 0; r < rows; r++) {
    const row = x.subarray(r * 8, r * 8 + 8);
    const mean = row.reduce((sum, value) => sum + value) / 8;
    row.forEach((value, c) => (out[r * 8 + c] = value - mean));
  }
}
