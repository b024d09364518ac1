import { fail } from '../base/outcome.ts';
import type { WrittenName } from '../contract/steps.ts';
import { formatShape } from '../tensor/shape.ts';
import { viewsOf, type Frame, type View } from './frame.ts';

/** Gives a function that makes two buffers trade names. Refuses a pair that could not. */
export function swapper(frame: Frame, [first, second]: [WrittenName, WrittenName]): () => void {
  const views = viewsOf(frame);
  const [a, b] = [views.get(first.name)!, views.get(second.name)!];
  if (a.slot === b.slot)
    fail(
      'binding',
      `\`${a.name}\` and \`${b.name}\` are one buffer, in place. Swap it with a scratch buffer.`,
      first.span,
    );
  if (a.dtype !== b.dtype || String(a.shape) !== String(b.shape)) {
    const told = ({ name, dtype, shape }: View): string => `\`${name}\` (${dtype}, ${formatShape(shape)})`;
    fail('binding', `${told(a)} and ${told(b)} cannot trade names: they need one dtype and shape.`, first.span);
  }
  const [one, other] = [a.slot, b.slot];
  return () => {
    [one.buffer, other.buffer] = [other.buffer, one.buffer];
    [one.layout, other.layout] = [other.layout, one.layout];
  };
}
