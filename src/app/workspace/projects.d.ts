/** Made by the plugin in scripts/projects.ts. */
declare module 'virtual:projects' {
  export interface Listed {
    id: string;
    /** From the site's root. */
    folder: string;
    title: string;
    paths: string[];
  }
  export const examples: Listed[];
  export const lessons: Listed[];
}
