/** Made by the plugin in scripts/projects.ts. */
declare module 'virtual:projects' {
  export interface Listed {
    id: string;
    /** From the site's root. */
    folder: string;
    title: string;
    paths: string[];
    inGallery: boolean;
  }
  export const examples: Listed[];
  export const lessons: Listed[];
}

declare module 'virtual:gallery' {
  export interface Card {
    id: string;
    title: string;
    /** The contract's first paragraph. */
    blurb: string;
    /** Names and shapes: `a[m, k]`. */
    inputs: string[];
    outputs: string[];
    /** The variants' names, in order. */
    variantNames: string[];
  }
  export const cards: Card[];
}
