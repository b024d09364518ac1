const LEVELS = [
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['<', '>', '<=', '>=', '==', '!='],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];

/** Higher binds tighter. WGSL leaves most pairs unordered, which `mayHold` tells. */
export const PRECEDENCE = new Map(LEVELS.flatMap((ops, level) => ops.map((op) => [op, level + 1] as const)));

export const isComparison = (op: string): boolean => PRECEDENCE.get(op) === PRECEDENCE.get('<');
export const isShift = (op: string): boolean => op === '<<' || op === '>>';
const isBitwise = (op: string): boolean => op === '&' || op === '|' || op === '^';
const isLogical = (op: string): boolean => op === '&&' || op === '||';

/** Whether the grammar lets an `inner` operation be an operand of `outer` without parentheses. */
export function mayHold(outer: string, inner: string, side: 'left' | 'right'): boolean {
  if (isShift(outer)) return false;
  if (isBitwise(outer) || isBitwise(inner) || isLogical(inner)) return side === 'left' && inner === outer;
  const tighter = PRECEDENCE.get(inner)! - PRECEDENCE.get(outer)!;
  return tighter > 0 || (tighter === 0 && side === 'left' && !isComparison(outer));
}
