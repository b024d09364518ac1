/** Made by the plugin in vite.config.ts. */
declare module 'virtual:examples' {
  const examples: { id: string; title: string; paths: string[] }[];
  export default examples;
}
