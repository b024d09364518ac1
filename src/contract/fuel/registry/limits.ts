/** Apart from the parser, so that the page can refuse a file without loading that. */
export const LEDGER_BYTES = 16 * 2 ** 20;
