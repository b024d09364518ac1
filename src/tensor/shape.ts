export function elementCount(shape: readonly number[]): number {
  // Huge extents overflow to Infinity, which times 0 is NaN.
  return shape.includes(0) ? 0 : shape.reduce((count, extent) => count * extent, 1);
}

/** Where the element at a row-major `index` is. */
export function coordinatesOf(index: number, shape: readonly number[]): number[] {
  const coordinates = [...shape];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    coordinates[axis] = index % shape[axis]!;
    index = Math.floor(index / shape[axis]!);
  }
  return coordinates;
}

export function formatShape(shape: readonly number[]): string {
  return shape.join('×') || 'scalar';
}
