// What WGSL's built-in functions and values need of uniformity, and which of them give values that are not uniform.

/** The threads that must agree. */
export type Scope = 'workgroup' | 'subgroup';

/** One run of the analysis: which calls it checks, and among which threads. */
export interface Rule {
  calls: RegExp;
  scope: Scope;
  /** The name by which a `diagnostic` filter can lift it. */
  filter?: string;
}

const SUBGROUP_CALLS =
  /^(subgroup(((In|Ex)clusive)?(Add|Mul)|All|Any|And|Or|Xor|Min|Max|Ballot|Elect|Broadcast(First)?|Shuffle(Up|Down|Xor)?)|quad(Broadcast|Swap(X|Y|Diagonal)))$/;
const SAME_IN_SUBGROUP = /^subgroup(Add|Mul|All|Any|And|Or|Xor|Min|Max|Ballot|Broadcast(First)?)$/;

export const ATOMICS = /^atomic[A-Z]/;

export const BARRIERS: Rule = {
  calls: /^((workgroup|storage|texture)Barrier|workgroupUniformLoad)$/,
  scope: 'workgroup',
};
export const SUBGROUPS: Rule = { calls: SUBGROUP_CALLS, scope: 'subgroup', filter: 'subgroup_uniformity' };
/** What holds without the language extension `subgroup_uniformity`. */
export const SUBGROUPS_IN_CORE: Rule = { ...SUBGROUPS, scope: 'workgroup' };

/** The argument of a collective call that must be uniform too. */
export function uniformArgumentOf(name: string): number | undefined {
  if (name === 'workgroupUniformLoad') return 0;
  return /^subgroupShuffle(Up|Down|Xor)$/.test(name) ? 1 : undefined;
}

/** Whether the result may differ between threads that give the same arguments. */
export function resultVaries(name: string, scope: Scope): boolean {
  if (SUBGROUP_CALLS.test(name)) return scope === 'workgroup' || !SAME_IN_SUBGROUP.test(name);
  return ATOMICS.test(name);
}

/** The specification does not count `workgroup_index` as uniform, and nor does Dawn. */
export function inputVaries(builtin: string, scope: Scope): boolean {
  if (builtin === 'subgroup_id') return scope === 'workgroup';
  return !/^(workgroup_id|num_(work|sub)groups|subgroup_size)$/.test(builtin);
}
