export default function ({ x, out, rows, width }) {
  for (let r = 0; r < rows; r++) {
    out[r] = Math.max(...x.subarray(r * width, (r + 1) * width));
  }
}
