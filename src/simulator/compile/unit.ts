// What the functions of one shader share while they are compiled: the memory layout, and the tables of sites.
import { getOrInsert } from '../../base/maps.ts';
import { skip } from '../../plan/workload.ts';
import { slotOf, spaceOf, variablesIn } from '../../wgsl/sema/resources.ts';
import { reachable } from '../../wgsl/sema/scope.ts';
import { leavesOf, roundUp, sizeOf, typeText, type Leaf, type Type } from '../../wgsl/sema/types.ts';
import type { Named, Variable as Declaration } from '../../wgsl/syntax/ast.ts';
import type { Build, Tables } from '../program.ts';
import type { StepSite, Variable } from '../sites.ts';
import type { Source } from './source.ts';
import { type Region, type Value } from './values.ts';

/** Of one thread's private and function variables, and the copies of its arrays. */
const MAX_FRAME_BYTES = 2 ** 24;
/** No type asks for more, but through `@align`, which only moves members. */
const ALIGNMENT = 16;

/** These come first among the Machine's memories, and then one for each binding. */
export const MEMORY = { workgroup: 0, private: 1, constant: 2, bindings: 3 };

/** A function, compiled for certain pointers. */
export interface Instance {
  name: string;
  yields: boolean;
  /** Where it leaves a result that holds an array. */
  result: Region | null;
}

export class Unit {
  readonly tables: Tables = {
    variables: [],
    accesses: [],
    steps: [],
    indexings: [],
    operations: [],
    prints: [],
    barriers: [],
    collectives: [],
    atomics: [],
    loops: [],
  };
  /** The bytes that are in use, of each memory that is not bound. */
  readonly bytes = { workgroup: 0, private: 0, constant: 0 };
  /** What the constant memory holds. */
  readonly constants: (Leaf & { value: number })[] = [];
  /** Null while one is being compiled. */
  /** The step that declares each variable of a function. */
  readonly declarations = new Map<Region | Value, StepSite>();
  readonly instances = new Map<string, Instance | null>();
  readonly functions: string[] = [];
  /** The module's `var<private>`s that the entry point uses. */
  readonly privates: Declaration[];
  /** The most scalars that a function returns. */
  results = 0;
  // As in a Program.
  synchronizes = false;
  meets = false;
  private readonly regions = new Map<Named | string, Region>();
  private count = 0;

  constructor(
    readonly source: Source,
    readonly build: Build,
    /** The shader has subgroup operations, so each thread keeps its path through calls and loops. */
    readonly keepsPaths: boolean,
  ) {
    const used = reachable(source.module, [source.entry]);
    this.privates = variablesIn(used, 'private');
    for (const declaration of variablesIn(used, 'storage', 'uniform', 'handle', 'workgroup', 'private')) {
      const region = this.declare(declaration);
      this.regions.set(declaration, region);
      if (region.variable.space === 'storage' || region.variable.space === 'workgroup')
        this.tables.variables.push(region.variable);
    }
  }

  /** A number that no other call gives, and that is larger than those before it. */
  nextId(): number {
    return this.count++;
  }

  regionOf(declaration: Named): Region | undefined {
    return this.regions.get(declaration);
  }

  /** Room in each thread's own memory. WGSL has no recursion, so every function can keep its room for good. */
  allocate(name: string, type: Type, frozen: boolean): Region {
    const region = this.reserve('private', name, type, frozen);
    if (this.bytes.private > MAX_FRAME_BYTES)
      skip('not-simulated', "A thread's arrays are too large for the simulator.", this.source.shader.span);
    return region;
  }

  constant(name: string, type: Type, values: number[]): Region {
    return getOrInsert(this.regions, `${typeText(type)} ${values.map((value) => `${value} ${1 / value}`)}`, () => {
      const region = this.reserve('constant', name, type, true);
      leavesOf(type, region.variable.start).forEach((leaf, i) => this.constants.push({ ...leaf, value: values[i]! }));
      return region;
    });
  }

  private reserve(memory: keyof Unit['bytes'], name: string, type: Type, frozen: boolean): Region {
    const start = this.bytes[memory];
    this.bytes[memory] = roundUp(start + sizeOf(type), ALIGNMENT);
    const space = memory === 'constant' ? 'private' : memory;
    const base = ({ workgroup: 'W', private: 'P', constant: null } as const)[memory];
    return {
      id: this.nextId(),
      variable: { name, space, type, binding: -1, start },
      memory: MEMORY[memory],
      base,
      frozen,
    };
  }

  private declare(declaration: Declaration): Region {
    const { source } = this;
    const { name } = source.writtenAs(declaration) ?? declaration;
    const type = source.semantics.type(declaration);
    const space = spaceOf(declaration) as Variable['space'];
    if (space === 'private') return this.allocate(name, type, false);
    if (space === 'workgroup') return this.reserve(space, name, type, false);
    const slot = slotOf(declaration, source.semantics);
    const binding = source.shader.bindings.findIndex(
      (one) => one.group === slot?.group && one.binding === slot.binding,
    );
    if (binding < 0) source.unsupported(declaration);
    // Storage that holds only the contract's values is no operand, and tools take it for the uniform that it might be.
    const bound = source.shader.bindings[binding]!;
    const variable: Variable = {
      name,
      space: bound.kind === 'storage' ? 'storage' : 'uniform',
      type,
      binding,
      start: 0,
    };
    if (bound.kind === 'storage' && bound.texture) Object.assign(variable, { type: bound.elements, isTexture: true });
    return { id: this.nextId(), variable, memory: MEMORY.bindings + binding, base: null, frozen: false };
  }
}
