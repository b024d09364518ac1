/** What preprocessing one shader may take. A few lines can ask for any amount, so each of these fails quickly once passed. */
export const LIMITS = {
  /** Files that include, or import, one another. */
  includeDepth: 64,
  /** Characters in all the files together. */
  text: 2 ** 23,
  /** The `wesl` package searches a module's declarations and imports for each name, so WESL has tighter limits. */
  weslText: 2 ** 20,
  weslNames: 5000,
  /** Tokens that macros write, or pass on as arguments. A long one counts for each 16 characters. */
  expansion: 500_000,
  /** Characters of a token that `##` makes. */
  tokenLength: 1024,
  /** Macros in the arguments of macros, brackets and operators in an `#if`, and braces in an import. */
  nesting: 200,
  /** Errors after which no more are sought. */
  errors: 20,
};
