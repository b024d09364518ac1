// The type of a struct that the contract names, with its generics, and the dims in its arrays, worked out.
import type { Span } from '../base/diagnostic.ts';
import type { Environment } from './environment.ts';
import { specialize } from './generics/specialize.ts';
import { generate } from './passes/generate.ts';
import { variablesIn } from './sema/resources.ts';
import { reachable } from './sema/scope.ts';
import { Semantics } from './sema/semantics.ts';
import type { Type } from './sema/types.ts';
import type { Module } from './syntax/ast.ts';
import { quote } from './syntax/parser.ts';

/** The names of the module's structs and aliases. */
export function typeNamesIn({ declarations }: Module): string[] {
  return declarations.flatMap((one) => (one.kind === 'struct' || one.kind === 'alias' ? one.name : []));
}

/** `name` is one of `typeNamesIn(module)`, and is written `at`. */
export function typeNamed(module: Module, name: string, environment: Environment, at: Span): Type {
  const needed = reachable(
    module,
    module.declarations.filter((one) => 'name' in one && one.name === name),
  );
  const probe = quote.declarations(
    `var<storage> assay_probe: ${name}; @compute fn assay_entry() { _ = &assay_probe; }`,
    at,
  );
  const declarations = [...module.declarations.filter((one) => needed.has(one)), ...probe];
  const plain = generate(specialize({ ...module, declarations }, environment).module, environment).module;
  return new Semantics(plain).type(variablesIn(plain.declarations, 'storage').at(-1)!);
}
