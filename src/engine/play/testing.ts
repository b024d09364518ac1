/** A canvas for a software adapter, outside a browser. `pixel` gives the RGB that was last drawn there. */
export function paperCanvas() {
  let drawn;
  const context = {
    createImageData: (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) }),
    putImageData: (image) => (drawn = image),
  };
  const pixel = (x, y) => [...drawn.data.subarray(4 * (y * drawn.width + x)).subarray(0, 3)];
  return { canvas: { width: 0, height: 0, getContext: () => context }, pixel };
}
