import { useMemo, type JSX } from 'react';
import type { WrongCells } from '../../tensor/picture.ts';

/** In pixels: the wrong cells, and the edges between those and the rest. */
function pathsOf({ rows, columns, side, firsts }: WrongCells): { area: string; outline: string } {
  const isWrong = (row: number, column: number): boolean =>
    row >= 0 && row < rows && column >= 0 && column < columns && firsts[row * columns + column]! >= 0;
  let area = '';
  let outline = '';
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const corner = `M${column * side} ${row * side}`;
      const wrong = isWrong(row, column);
      if (wrong) area += `${corner}h${side}v${side}h${-side}z`;
      if (wrong !== isWrong(row - 1, column)) outline += `${corner}h${side}`;
      if (wrong !== isWrong(row, column - 1)) outline += `${corner}v${side}`;
    }
  }
  return { area, outline };
}

interface Props {
  cells: WrongCells;
  /** Of the picture, in pixels. */
  width: number;
  height: number;
}

/** Lies over a picture. One wrong pixel among millions still gets a mark that can be seen. */
export function WrongPixels({ cells, width, height }: Props): JSX.Element | null {
  const { area, outline } = useMemo(() => pathsOf(cells), [cells]);
  if (!area) return null;
  const box = `0 0 ${width} ${height}`;
  return (
    <svg className="wrong-pixels" role="img" aria-label="Wrong pixels" viewBox={box} preserveAspectRatio="none">
      <path className="area" d={area} />
      <path className="casing" d={outline} />
      <path className="outline" d={outline} />
    </svg>
  );
}
