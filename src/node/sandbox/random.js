// Evaluates to a function that makes `random()` from four words of state. Both sandboxes run this text in the script's own
// realm. It is Chris Doty-Humphrey's sfc32, and a shared link means these numbers: changing them changes its verdicts.
// eslint-disable-next-line @typescript-eslint/no-unused-expressions
(a, b, c, counter) => {
  'use strict';
  const random = () => {
    const sum = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };
  // A case must have the same data each time, whichever of the two its author calls.
  return (Math.random = random);
};
