// Declares a texture that the WGSL uses by its name alone.
import type { ProvidedBuffer } from '../environment.ts';
import type { Module } from '../syntax/ast.ts';
import { nodesIn } from '../syntax/tree.ts';
import { textureTypeText, usualDimension } from '../texture-bindings.ts';

/** It is a storage texture if the code stores to it, and otherwise a sampled one. Three axes make it 3-D. */
export function textureTypeFor(module: Module, name: string, texture: NonNullable<ProvidedBuffer['texture']>): string {
  const calls = nodesIn(module, 'call').filter(({ args: [first] }) => first?.kind === 'name' && first.name === name);
  const isUsedBy = (builtin: string): boolean => calls.some(({ callee }) => callee.name === builtin);
  const access = !isUsedBy('textureStore') ? 'sampled' : isUsedBy('textureLoad') ? 'read_write' : 'write';
  return textureTypeText(texture.format, usualDimension(texture.axes), access);
}
