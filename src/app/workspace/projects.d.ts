/** Made by the plugin in scripts/projects.ts. */
declare module 'virtual:projects' {
  export interface Listed {
    id: string;
    /** From the site's root. */
    folder: string;
    title: string;
    paths: string[];
    /** Whether it has a case named `bench`. */
    hasBench: boolean;
  }
  export const examples: Listed[];
  export const lessons: Listed[];
}

declare module 'virtual:gallery' {
  export interface Card {
    id: string;
    title: string;
    /** How the contract's prose begins. */
    blurb: string;
    /** Names and shapes: `a[m, k]`. */
    inputs: string[];
    outputs: string[];
    /** The variants' names, in order. */
    variantNames: string[];
  }
  export const cards: Card[];
}
