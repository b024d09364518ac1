// Edits that make a shader one that any compiler takes and Assay can bind. naga, the compiler of wgpu, has let shaders use
// an atomic as a plain number, and call a subgroup function where threads may part. And a depth texture is no operand.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { listed } from '../../base/suggest.ts';
import { DTYPES } from '../../tensor/dtype.ts';
import { uniformityError } from '../../wgsl/analysis/uniformity.ts';
import { Semantics } from '../../wgsl/sema/semantics.ts';
import type { Module, Node } from '../../wgsl/syntax/ast.ts';
import { PARENTHESES } from '../../wgsl/syntax/expressions.ts';
import { eachChild, nodesIn } from '../../wgsl/syntax/tree.ts';
import { after, applyEdits, before, replacing, type Edit } from './edits.ts';
import { namesakeEdits } from './namesakes.ts';
import { replaceInCode, withoutComments } from './pasted.ts';

const FILTER = 'diagnostic(off, subgroup_uniformity);';

/** WESL's imports come before its directives. */
function withFilter(text: string): string {
  const last = [...withoutComments(text).matchAll(/(?<!#[ \t]*)\bimport\s[^;]*;/g)].at(-1);
  const at = last ? last.index + last[0].length : 0;
  return `${text.slice(0, at)}${last ? `\n${FILTER}` : `${FILTER}\n`}${text.slice(at)}`;
}

/** A depth texture is read as the first channel of a float one. */
function depthEdits(module: Module, semantics: Semantics): Edit[] {
  const isDepth = (name: string): boolean => /^texture_depth_2d(_array)?$/.test(name);
  const types = nodesIn(module, 'name').filter(({ name }) => isDepth(name));
  const calls = nodesIn(module, 'call').flatMap(({ callee, args, span }): Edit[] => {
    const type = args[0] && semantics.type(args[0]);
    if (type?.kind !== 'texture' || !isDepth(type.name)) return [];
    if (callee.name === 'textureGather') return [before(args[0]!.span, '0, ')];
    if (callee.name === 'textureLoad') return [after(span, '.x')];
    const level = callee.name === 'textureSampleLevel' ? args[type.name.endsWith('array') ? 4 : 3] : undefined;
    return level ? [before(level.span, 'f32('), after(level.span, ')'), after(span, '.x')] : [];
  });
  const edits = [...types.map(({ name, span }) => replacing(span, `${name.replace('_depth', '')}<f32>`)), ...calls];
  return types.some(({ span }) => span.origin?.macro) ? [] : edits;
}

/** An operand has one mip level, where a host's texture may have many. */
function levelEdits(module: Module, semantics: Semantics): Edit[] {
  return nodesIn(module, 'call').flatMap(({ callee, args }): Edit[] => {
    const type = callee.name === 'textureLoad' && args[0] ? semantics.type(args[0]) : undefined;
    const level = type?.kind === 'texture' && ['sampled', 'depth'].includes(type.family) ? args.at(-1)! : undefined;
    if (!level || level.span.origin?.macro || semantics.integer(level) === 0) return [];
    return [before(level.span, 'min('), after(level.span, ', 0)')];
  });
}

/** As Rust prints the greatest f32, it is a little more than that. */
function greatestEdits(module: Module): Edit[] {
  return nodesIn(module, 'literal').flatMap(({ text, span }) => {
    const value = parseFloat(text);
    const isOver = value > DTYPES.F32.most && Math.fround(value) === DTYPES.F32.most && !span.origin?.macro;
    return isOver ? replacing(span, `0x1.fffffep127${text.endsWith('f') ? 'f' : ''}`) : [];
  });
}

function atomicEdits(module: Module, semantics: Semantics): Edit[] {
  const edits: Edit[] = [];
  const isAtomic = (node: Node): boolean =>
    (node.kind === 'index' || node.kind === 'member' || node.kind === 'name') &&
    !node.span.origin?.macro &&
    semantics.type(node).kind === 'atomic';
  const visit = (node: Node): void => {
    if (node.kind === 'assign' && node.op === '=' && node.target && isAtomic(node.target)) {
      const [target, value] = [node.target.span, node.value!.span];
      if (target.endLine !== value.line) return;
      edits.push(before(target, 'atomicStore(&'), { ...after(target, ', '), endColumn: value.column });
      visit(node.value!);
      edits.push(after(value, ')'));
    } else if (isAtomic(node)) edits.push(before(node.span, 'atomicLoad(&'), after(node.span, ')'));
    else eachChild(node, (child) => isValueOf(node, child) && visit(child));
  };
  for (const one of module.declarations) if (one.kind === 'fn') visit(one.body);
  return edits;
}

/** Not a type, a target, or what a pointer is taken of. */
function isValueOf(parent: Node, child: Node): boolean {
  if (parent.kind === 'unary') return parent.op !== '&';
  if (parent.kind === 'assign') return child === parent.value;
  if (parent.kind === 'variable') return child === parent.init;
  return parent.kind !== 'name' && (parent.kind !== 'call' || child !== parent.callee);
}

/** Groups operators as naga did, and tells whether any needed it. `diagnostics` are the parser's. */
export function addParentheses(files: Map<string, string>, diagnostics: Diagnostic[]): boolean {
  const edits = diagnostics.flatMap(({ fix }) => (fix?.title === PARENTHESES ? fix.edits : []));
  applyEdits(
    files,
    edits.map(({ span, text }) => before(span, text)),
  );
  return edits.length > 0;
}

/** Changes `files`, and says what it changed. */
export function standardize(files: Map<string, string>, entry: string, module: Module): string[] {
  const semantics = new Semantics(module);
  const [atomics, depths] = [atomicEdits(module, semantics), depthEdits(module, semantics)];
  const levels = levelEdits(module, semantics);
  const namesakes = namesakeEdits(files, module, semantics);
  applyEdits(files, [...namesakes.edits, ...atomics, ...levels, ...depths, ...greatestEdits(module)]);
  const parts = /^`(subgroup|quad)[A-Z]/.test(uniformityError(module)?.message ?? '');
  if (parts) files.set(entry, withFilter(files.get(entry)!));
  return [
    ...(namesakes.names.length > 0
      ? [`Members that shared a name with another of another type are now ${listed(namesakes.names)}.`]
      : []),
    ...(depths.length > 0 ? ['A depth texture is now a float texture, whose first channel is read.'] : []),
    ...(levels.length > 0 ? ['A texture has one mip level here, so `textureLoad` now reads level 0.'] : []),
    ...(atomics.length > 0 ? ['An atomic that was used as a plain number now has `atomicLoad` or `atomicStore`.'] : []),
    ...(parts ? [`A subgroup function is called where threads may part, so the shader now has \`${FILTER}\``] : []),
  ];
}

/**
 * For what Assay cannot parse or bind: naga_oil's `#{NAME}u`, an early draft's `@stage` and `type`, immediates, and
 * PlayCanvas's `uniform name: T;`.
 */
export function withPlainSpellings(text: string): string {
  const suffixed = replaceInCode(text, /(#\{\w+\})([uif])\b/g, ([, macro, suffix]) => `${suffix}32(${macro})`);
  const staged = replaceInCode(suffixed, /@stage\((\w+)\)/g, ([, stage]) => `@${stage}`);
  const aliased = replaceInCode(staged, /\btype(?=\s+\w+\s*=)/g, () => 'alias');
  const plain = replaceInCode(aliased, /\bvar\s*<\s*(immediate|push_constant)\s*>/g, () => 'var<uniform>');
  const declared = replaceInCode(
    plain,
    /^([ \t]*)uniform(?=[ \t]+\w+[ \t]*:)/gm,
    ([, indent]) => `${indent}var<uniform>`,
  );
  return declared === plain ? plain : replaceInCode(declared, /\buniform\./g, () => '');
}
