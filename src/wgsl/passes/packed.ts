// Code that was written for a dtype which WGSL has a type for must not meet one that lies packed in words.
import { warning } from '../../base/diagnostic.ts';
import { failWith } from '../../base/outcome.ts';
import { bufferNamed, type Environment } from '../environment.ts';
import { variablesIn } from '../sema/resources.ts';
import { scopeOf } from '../sema/scope.ts';
import type { Module, Name, Node } from '../syntax/ast.ts';
import { holds, nodesIn } from '../syntax/tree.ts';

/**
 * Skips a variant that also serves an unpacked dtype and reaches a packed buffer other than by a load, unless it
 * declares that buffer as words. `declared` gives the buffer of each storage variable.
 */
export function checkPacked(module: Module, declared: ReadonlyMap<string, number>, environment: Environment): void {
  if (!environment.buffers.some(({ packed }) => packed?.amongOthers)) return;
  const loads = nodesIn(module, 'call').filter(({ callee }) => callee.name === 'layout_load');
  const loaded = new Set<Node | undefined>(loads.map(({ args }) => args[0]));
  const storage = new Set<Node | undefined>(variablesIn(module.declarations, 'storage'));
  const namesWords = (node: Node): boolean => node.kind === 'name' && /^(u32|vec.u)$/.test(node.name);
  const skip = ({ name, span }: Name, buffer: number | undefined): void => {
    const { packed } = environment.buffers[buffer ?? -1] ?? {};
    if (!packed?.amongOthers) return;
    const fix = `Read it with \`${name}_load\`, or give that dtype a variant of its own, with \`dtypes\`.`;
    const message = `As ${packed.dtype}, \`${name}\` lies packed in \`array<u32>\`, which this code does not expect. ${fix}`;
    failWith([warning('missing-feature', message, span)]);
  };
  for (const { name, target, position } of [...scopeOf(module).usesIn.values()].flat()) {
    if (position !== 'value') continue;
    if (!target && !loaded.has(name)) skip(name, bufferNamed(name.name, environment));
    else if (storage.has(target) && !holds(target!, namesWords)) skip(name, declared.get(name.name));
  }
}
