// A contract fills the members of uniforms by name, so it cannot fill two of one name that have different types.
import { variablesIn } from '../../wgsl/sema/resources.ts';
import { nameSupply, reachable } from '../../wgsl/sema/scope.ts';
import type { Semantics } from '../../wgsl/sema/semantics.ts';
import { pointee, typeText, type Type } from '../../wgsl/sema/types.ts';
import type { Module } from '../../wgsl/syntax/ast.ts';
import { attributeOf, nodesIn } from '../../wgsl/syntax/tree.ts';
import { holdsSettings } from '../buffers.ts';
import { after, type Edit } from './edits.ts';

const innermost = (type: Type): Type => (type.kind === 'array' ? innermost(type.element) : type);

/** For each such member but the first, by `Struct.member`: what to put after its name. */
function suffixesOf(module: Module, semantics: Semantics): Map<string, string> {
  const used = reachable(
    module,
    module.declarations.filter((one) => one.kind === 'fn' && attributeOf(one, 'compute')),
  );
  const resources = variablesIn(used, 'uniform', 'storage', 'handle');
  const filled = [
    ...variablesIn(used, 'uniform'),
    ...variablesIn(used, 'storage').filter((one) => holdsSettings(one, semantics)),
  ];
  const types = new Map<string, string>();
  for (const one of filled)
    if (semantics.type(one).kind !== 'struct') types.set(one.name, typeText(semantics.type(one)));
  const operands = new Set(resources.filter((one) => !filled.includes(one)).map(({ name }) => name));
  const fresh = nameSupply(module);
  const suffixes = new Map<string, string>();
  const structs = new Map(filled.map((one) => innermost(semantics.type(one))).map((type) => [typeText(type), type]));
  for (const [struct, whole] of structs) {
    for (const { name, type } of whole.kind === 'struct' ? whole.members : []) {
      if (innermost(type).kind === 'struct') structs.set(typeText(innermost(type)), innermost(type));
      // A scalar with an operand's name is filled under another letter case.
      else if (
        (types.get(name) ?? typeText(type)) === typeText(type) &&
        (type.kind === 'scalar' || !operands.has(name))
      )
        types.set(name, typeText(type));
      else suffixes.set(`${struct}.${name}`, fresh(`${name}_of_${struct}`).slice(name.length));
    }
  }
  return suffixes;
}

/** Renames them, and gives the new names. */
export function namesakeEdits(
  files: ReadonlyMap<string, string>,
  module: Module,
  semantics: Semantics,
): { edits: Edit[]; names: string[] } {
  const suffixes = suffixesOf(module, semantics);
  const uses = suffixes.size > 0 ? nodesIn(module, 'member') : [];
  const edits = uses.flatMap(({ object, member, span }) => {
    const suffix = suffixes.get(`${typeText(pointee(semantics.type(object)))}.${member}`);
    return suffix && !span.origin?.macro ? after(span, suffix) : [];
  });
  const names: string[] = [];
  for (const struct of module.declarations.filter((one) => one.kind === 'struct')) {
    for (const { name, type } of struct.members) {
      const text = suffixes.get(`${struct.name}.${name}`);
      const { file, line, column } = type.span;
      const lines = text ? files.get(file)!.split('\n') : [];
      const end = lines[line - 1]?.slice(0, column - 1).search(/\s*:\s*$/) ?? -1;
      if (end < 0) continue;
      edits.push({ file, line, column: end + 1, endColumn: end + 1, text: text! });
      names.push(name + text);
    }
  }
  return { edits, names };
}
