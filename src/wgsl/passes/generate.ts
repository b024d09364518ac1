// Declares the names that the WGSL uses, does not declare, and the contract provides.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { didYouMean, listed, respelling } from '../../base/suggest.ts';
import { arrayTypeOf, bufferNamed, namesIn, valueNamed, type Environment, type ProvidedValue } from '../environment.ts';
import { freeUses, nameSupply, type NameUse } from '../sema/scope.ts';
import { isAbstract, isInteger, type Scalar } from '../sema/types.ts';
import type { Declaration, Module, Node, Variable } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { holds, nodesIn, rewrite } from '../syntax/tree.ts';
import { isTypeWord, RESERVED } from '../syntax/words.ts';
import { textureTypeFor } from './textures.ts';

/** A literal for a finite value, which converts to `scalar`. */
export function literalText(value: number, scalar: Scalar): string {
  if (scalar === 'bool') return String(value !== 0);
  if (isInteger(scalar)) return String(BigInt(value));
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

export function constantText(name: string, { value, scalar }: ProvidedValue): string {
  const parts = [value].flat().map((part) => literalText(part, scalar));
  const init = parts.length === 1 ? parts[0] : `${parts.length > 4 ? 'array' : `vec${parts.length}`}(${parts.join()})`;
  return `const ${name}${isAbstract(scalar) ? '' : `: ${scalar}`} = ${init}`;
}

function constant(name: string, value: ProvidedValue, at: Span): Variable {
  const [declared] = quote.declarations(`${constantText(name, value)};`, at);
  return { ...(declared as Variable), generated: true };
}

/** No WGSL constant is infinite or NaN, so such a value is a function that makes it from its bits. */
function maker(name: string, { value }: ProvidedValue, at: Span): Declaration[] {
  const parts = [value].flat();
  if (parts.length > 1) fail('binding', 'Only a uniform can hold a list with NaN or an infinity in it.', at);
  const [bits] = new Uint32Array(Float32Array.from(parts).buffer);
  return quote.declarations(`fn ${name}() -> f32 { let bits = ${bits}u; return bitcast<f32>(bits); }`, at);
}

export const isValueUse = ({ name, position }: NameUse): boolean =>
  position === 'value' || (position === 'template' && !isTypeWord(name.name));

/** The uses of names that the contract has to declare. An operand called `max` leaves the function `max` alone. */
export function providedUses(module: Module, environment: Environment): NameUse[] {
  const provided = namesIn(environment);
  return freeUses(module).filter((use) => (provided.has(use.name.name) ? isValueUse(use) : use.name.name === 'T'));
}

function checkNames(module: Module, environment: Environment, uses: NameUse[]): void {
  const provided = namesIn(environment);
  for (const { name: node } of uses) {
    if (!RESERVED.has(node.name)) continue;
    const fix = `Call it something else here, with \`bind: { ${node.name}_in: ${node.name} }\` in the variant.`;
    fail('compile', `\`${node.name}\` is a reserved word in WGSL. ${fix}`, node.span);
  }
  for (const { name: node, position } of freeUses(module)) {
    if (position !== 'value' || provided.has(node.name) || node.name === 'T' || isTypeWord(node.name)) continue;
    const declared = nodesIn(module, 'variable', 'field').map(({ name }) => name);
    const hint = declared.includes(node.name) ? '' : didYouMean(node.name, [...provided, ...declared]);
    fail(
      'compile',
      `\`${node.name}\` is not declared here.${hint} The contract provides ${listed(provided)}.`,
      node.span,
      hint ? respelling(node.name, [...provided, ...declared], node.span) : undefined,
    );
  }
}

/** `buffers` tells which of the environment's buffers each new storage variable stands for. */
export function generate(module: Module, environment: Environment): { module: Module; buffers: Map<string, number> } {
  const uses = providedUses(module, environment);
  checkNames(module, environment, uses);
  const ours = new Set<Node>(uses.map((use) => use.name));
  const builtins = new Set(freeUses(module).flatMap((use) => (ours.has(use.name) ? [] : use.name.name)));
  const firstUses = new Map(uses.toReversed().map(({ name }) => [name.name, name.span]));
  const fresh = nameSupply(module);
  const replaced = new Map<string, string>();
  const buffers = new Map<string, number>();
  const added: Declaration[] = [];

  for (const name of new Set([...environment.values.keys(), 'T', ...namesIn(environment)])) {
    const at = firstUses.get(name);
    if (!at) continue;
    const own = builtins.has(name) || isTypeWord(name) ? fresh(`${name}_value`) : name;
    const [index, value] = [bufferNamed(name, environment), valueNamed(name, environment)];
    const made = value !== undefined && ![value.value].flat().every(Number.isFinite);
    if (own !== name || made) replaced.set(name, made ? `${own}()` : own);
    if (index !== undefined) {
      const buffer = environment.buffers[index]!;
      const access = buffer.writable ? 'read_write' : 'read';
      buffers.set(own, index);
      const declaration = buffer.texture
        ? `var ${own}: ${textureTypeFor(module, name, buffer.texture)};`
        : `var<storage, ${access}> ${own}: ${arrayTypeOf(buffer)};`;
      added.push(...quote.declarations(declaration, at));
    } else if (environment.samplers?.has(name)) added.push(...quote.declarations(`var ${own}: sampler;`, at));
    else if (made) added.push(...maker(own, value, at));
    else if (value?.runtime) added.push(...quote.declarations(`var<uniform> ${own}: ${value.scalar};`, at));
    else if (value) added.push(constant(own, value, at));
    else added.push(...quote.declarations(`alias T = ${environment.element};`, at));
  }

  const { declarations } = rewrite(module, (node, original) =>
    node.kind === 'name' && ours.has(original) && replaced.has(node.name)
      ? quote.expression(replaced.get(node.name)!, node.span)
      : node,
  );
  return { module: { ...module, declarations: [...added, ...declarations] }, buffers };
}

/**
 * Adds `enable f16;` where an operand is F16 and the code names the type, and drops it where the code does not, so
 * that it runs on adapters without the feature. Packed halves in a `u32` need none.
 */
export function enableF16(module: Module, environment: Environment): Module {
  const enabled = module.directives.some(({ keyword, words }) => keyword === 'enable' && words.includes('f16'));
  if (!enabled && !environment.buffers.some(({ element }) => element === 'f16')) return module;
  const named = freeUses(module).some(({ name }) => /^(f16|vec.h|mat.x.h)$/.test(name.name));
  const needed = named || holds(module, (node) => node.kind === 'literal' && node.text.endsWith('h'));
  if (needed === enabled) return module;
  if (needed) {
    const directive = { kind: 'directive' as const, keyword: 'enable' as const, words: ['f16'], span: module.span };
    return { ...module, directives: [directive, ...module.directives] };
  }
  const directives = module.directives.flatMap((directive) => {
    if (directive.keyword !== 'enable') return directive;
    const words = directive.words.filter((word) => word !== 'f16');
    return words.length > 0 ? { ...directive, words } : [];
  });
  return { ...module, directives };
}
