export default function ({ x, out, rows }) {
  for (let r = 0; r < rows; r++) {
    for (let c = 0; c < 8; c++) out[r * 8 + c] = x[r * 8 + 7 - c];
  }
}
