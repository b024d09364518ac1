// In WGSL a `var` with no initializer is zeroed each time it is reached. Dawn on Vulkan (the `webgpu` package 0.6) zeroes
// it once, so in a loop it keeps the last iteration's value: a right kernel fails, and one that leans on that passes.
// This pass can go when no browser in use has that fault.
import type { Node } from '../syntax/ast.ts';
import { callNode, isLoop, mapChildren } from '../syntax/tree.ts';

/** Writes out the zero of each `var` in a loop. */
export function zeroInLoops<N extends Node>(node: N, inLoop = false): N {
  if (node.kind !== 'variable') return mapChildren(node, (child) => zeroInLoops(child, inLoop || isLoop(node)));
  const { keyword, type, init, span } = node;
  if (!inLoop || keyword !== 'var' || init || !type) return node;
  return { ...node, init: callNode(type, [], span) };
}
