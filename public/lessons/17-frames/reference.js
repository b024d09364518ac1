export default function ({ before, after, rows, cols, keep, tick }) {
  const at = (row, col) => (row < rows && col >= 0 && col < cols ? before[row * cols + col] : 0);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const lit = row >= rows - 2 && Math.abs(col - (tick % cols)) < 6;
      const below = at(row + 1, col - 1) + at(row + 1, col) + at(row + 1, col + 1);
      after[row * cols + col] = lit ? 1 : (keep * below) / 3;
    }
  }
}
