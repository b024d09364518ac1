// Compiles a shader to JavaScript. The text is made of this folder's own words and of numbers, and never of the user's
// names or text, so a kernel can reach nothing but the Machine's typed arrays.
import { failWith } from '../../base/outcome.ts';
import { diagnose } from '../../gpu/messages.ts';
import { skip } from '../../plan/workload.ts';
import type { Shader } from '../../wgsl/lower.ts';
import { validate } from '../../wgsl/validate/validate.ts';
import { LIBRARY } from '../library.ts';
import { Memory } from '../memory.ts';
import type { Build, Program } from '../program.ts';
import { compileEntry } from './functions.ts';
import { ON_ACCESS, VIEWS } from './memory.ts';
import { sourceOf } from './source.ts';
import { MEMORY, Unit } from './unit.ts';

/** The code that stands around the functions. `bind` puts a Machine's memories where they reach them fastest. */
export function textOf(unit: Unit): string {
  const { length: bindings } = unit.source.shader.bindings;
  const fieldsOf = (list: string, length: number, fields: string[]): string[][] =>
    Array.from({ length }, (_, i) => fields.map((field) => [field + i, `M.${list}[${i}].${field}`])).flat();
  const bound = [
    ...fieldsOf('memories', MEMORY.bindings + bindings, Object.values(VIEWS)),
    ...fieldsOf('lengths', bindings, ['length', 'extent', 'width', 'height', 'depth']),
    ...ON_ACCESS.map((name, i) => [name, `M.onAccess[${i}]`]),
  ];
  const results = Array.from({ length: unit.results }, (_, i) => `result${i} = 0, resultTag${i} = 0`);
  return `'use strict';
    var { ${Object.keys(LIBRARY).join(', ')} } = library;
    var M, ${[...bound.map(([name]) => name), ...results].join(', ')};
    function bind(machine) {
      M = machine;
      ${bound.map(([name, value]) => `${name} = ${value};`).join('\n')}
    }
    ${unit.functions.join('\n')}
    return { bind, main };`;
}

export function compileUnit(shader: Shader, build: Build): { unit: Unit; size: number[]; yields: boolean } {
  const size =
    shader.workgroupSize ?? skip('not-simulated', 'The simulator cannot work out the workgroup size.', shader.span);
  const unit = new Unit(sourceOf(shader), build, shader.enables.includes('subgroups'));
  return { unit, size, yields: compileEntry(unit, size) };
}

function compile(shader: Shader, build: Build): Program {
  const { unit, size, yields } = compileUnit(shader, build);
  const { tables, bytes, synchronizes, meets } = unit;
  const constants = new Memory(bytes.constant, false);
  for (const { scalar, offset, value } of unit.constants) constants.write(scalar, offset, value);
  const link = new Function('library', textOf(unit)) as (library: typeof LIBRARY) => Pick<Program, 'bind' | 'main'>;
  return { ...link(LIBRARY), tables, size, yields, synchronizes, meets, constants, bytes };
}

const programs = new WeakMap<Shader, Partial<Record<Build, Program>>>();

/** Fails where a GPU's compiler would. The rest of this folder takes the WGSL to be valid. */
export function checkCompiles(shader: Shader): void {
  if (programs.has(shader)) return;
  const errors = diagnose(validate(shader.wgsl), shader);
  if (errors.length > 0) failWith(errors);
  programs.set(shader, {});
}

/** It fails with the warning `not-simulated` on valid WGSL that it cannot run. */
export function programOf(shader: Shader, build: Build): Program {
  checkCompiles(shader);
  return (programs.get(shader)![build] ??= compile(shader, build));
}
