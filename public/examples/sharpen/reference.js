const WEIGHTS = [0.25, 0.5, 0.25];
const clamp = (i, size) => Math.min(Math.max(i, 0), size - 1);

// The values are those that the shader sees, from 0 to 1. Assay rounds and clamps `out` as a store does.
export default function ({ image, out, h, w, amount }) {
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const at = 4 * (y * w + x);
      for (let c = 0; c < 3; c++) {
        let blur = 0;
        for (let i = 0; i < 3; i++) {
          for (let j = 0; j < 3; j++) {
            blur += WEIGHTS[i] * WEIGHTS[j] * image[4 * (clamp(y + i - 1, h) * w + clamp(x + j - 1, w)) + c];
          }
        }
        out[at + c] = image[at + c] + amount * (image[at + c] - blur);
      }
      out[at + 3] = image[at + 3];
    }
  }
}
