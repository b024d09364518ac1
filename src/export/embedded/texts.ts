// Exports carry this folder's code as text, and neither a browser nor an installed command has a compiler to strip its
// types. So the plug-in in scripts/embedded.mjs gives this module its values, in each build and in the tests.

/** All of src/runtime, as TypeScript that imports and exports nothing. */
export declare const RUNTIME_SOURCE: string;

/** That, this folder and the sampler, joined into one scope, as JavaScript. */
export declare const PAGE_SCRIPT: string;
