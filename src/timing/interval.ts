// An interval for a median that may be looked at after every sample. A fixed-size interval may not: look often enough
// and it excludes the truth sooner or later. Take a gambler who bets that each sample will fall above m. If m is the
// true median the game is fair, so his chance of ever multiplying his stake by w is at most 1/w (Ville's inequality).
// The interval is the values of m at which neither he nor his opposite has done so. It assumes nothing about how the
// samples are spread, so outliers and rounded readings do no harm.

/** The stake is split between these beliefs about a bet's chance: timid ones find small leads, bold ones are quick. */
const BELIEFS = [0.6, 0.7, 0.85, 0.99];

function wealth(won: number, lost: number): number {
  const after = (belief: number): number => Math.exp(won * Math.log(2 * belief) + lost * Math.log(2 - 2 * belief));
  return BELIEFS.reduce((sum, belief) => sum + after(belief), 0) / BELIEFS.length;
}

/** Of positive samples. With too few to tell anything (six, at 95%), it is from 0 to infinity. */
export function medianInterval(samples: number[], confidence: number): [low: number, high: number] {
  const sorted = Float64Array.from(samples).sort();
  // How many samples at each end lie outside: the fewest losses with which the gambler falls short.
  let [outside, most] = [0, sorted.length >> 1];
  while (outside < most) {
    const lost = (outside + most) >> 1;
    if (wealth(sorted.length - lost, lost) >= 2 / (1 - confidence)) outside = lost + 1;
    else most = lost;
  }
  return outside === 0 ? [0, Infinity] : [sorted[outside - 1]!, sorted[sorted.length - outside]!];
}
