/** What a contract may ask for. Its text may be a stranger's, so each of these is refused quickly once passed. */
export const LIMITS = {
  /** Characters in a file, and in one block of YAML. */
  fileLength: 4 * 2 ** 20,
  blockLength: 2 ** 18,
  /** Collections inside one another. Aliases are forbidden outright, so a block is no larger than its text. */
  yamlDepth: 32,
  expressionLength: 1000,
  expressionDepth: 64,
  rank: 8,
  /** Inputs and outputs of a section, each. */
  operands: 64,
  /** Of a section, once its sweeps are expanded. */
  cases: 1000,
  variants: 100,
  /** Of a section: its dtype keys, times its variants. */
  records: 2000,
  /** Of a variant: the product of its lists' lengths. */
  tuneCombinations: 100_000,
  /** Shown for one section. */
  diagnostics: 100,
};
