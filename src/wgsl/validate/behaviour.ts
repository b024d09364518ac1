import type { Statement } from '../syntax/ast.ts';

type Behaviour = ReadonlySet<'next' | 'break' | 'continue' | 'return'>;

/** The ways in which a statement can end, as WGSL's behaviour analysis finds them: without regard to any value. */
export function behaviourOf(node: Statement | null): Behaviour {
  const union = (...parts: Behaviour[]): Behaviour => new Set(parts.flatMap((part) => [...part]));
  const next: Behaviour = new Set(['next'] as const);
  const without = (all: Behaviour, ...ends: string[]): Behaviour =>
    new Set([...all].filter((end) => !ends.includes(end)));
  const afterBreak = (all: Behaviour): Behaviour => (all.has('break') ? union(without(all, 'break'), next) : all);
  switch (node?.kind) {
    case 'break':
    case 'continue':
    case 'return':
      return new Set(node.kind === 'break' && node.test ? (['break', 'next'] as const) : [node.kind]);
    case 'block':
      return node.body.reduce((before, one) => {
        const isReached = before.has('next') || (one.kind === 'continuing' && before.has('continue'));
        return isReached ? union(without(before, 'next'), behaviourOf(one)) : before;
      }, next);
    case 'continuing':
      return behaviourOf(node.body);
    case 'if':
      return union(behaviourOf(node.then), behaviourOf(node.otherwise));
    case 'switch':
      return afterBreak(union(...node.clauses.map(({ body }) => behaviourOf(body))));
    case 'for':
    case 'while':
    case 'loop': {
      const ends = afterBreak(without(behaviourOf(node.body), 'next', 'continue'));
      return node.kind !== 'loop' && node.test ? union(ends, next) : ends;
    }
    default:
      return next;
  }
}
