// Reports for tests.

function best(changes = {}) {
  const problem = { case: 'bench', dims: { m: 512, n: 512 }, problem: '0123abcd', flops: 1e6, bytes: 4e6 };
  const timing = { medianNs: 80_000, lowNs: 79_000, highNs: 81_000, samples: 15, coarse: false };
  const choice = { variant: 'tiled', config: { TILE: 16 }, tried: 9 };
  return { ...problem, ...choice, ...timing, launchBound: false, caches: 'warm', ...changes };
}

export function row(kernel, bestChanges = {}, changes = {}) {
  return { kernel, variants: 3, passed: 3, misses: [], best: bestChanges && best(bestChanges), ...changes };
}

export function known(expected, ratio = expected, verdict = expected === 1 ? 'tie' : 'slower', width = 0.01) {
  return { expected, ratio, low: ratio * (1 - width), high: ratio * (1 + width), verdict };
}

export function report(changes = {}) {
  return {
    ...{ adapter: 'acme 9000', software: false, runtime: 'Chrome 156 on Linux', clock: 'timestamp' },
    ...{ date: '2026-03-04', budget: 120, seconds: 118, ended: 'done', peaks: { gflops: 1000, gbps: 100 } },
    selfTest: [known(1), known(1.2), known(2)],
    rows: [row('transpose')],
    ...changes,
  };
}
