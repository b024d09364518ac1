// In WGSL a `var` with no initializer is zeroed each time it is reached. Dawn on Vulkan (the `webgpu` package 0.6) zeroes
// it once, so in a loop it keeps the last iteration's value: a right kernel fails, and one that leans on that passes.
// This pass can go when no browser in use has that fault.
import type { Module, Node } from '../syntax/ast.ts';
import { callNode, isLoop, mapChildren } from '../syntax/tree.ts';

function zeroed<N extends Node>(node: N, inLoop: boolean): N {
  if (node.kind !== 'variable') return mapChildren(node, (child) => zeroed(child, inLoop || isLoop(node)));
  const { keyword, type, init, span } = node;
  if (!inLoop || keyword !== 'var' || init || !type) return node;
  return { ...node, init: callNode(type, [], span) };
}

/** Writes out the zero of each `var` in a loop. */
export function zeroInLoops(module: Module): Module {
  return zeroed(module, false);
}
