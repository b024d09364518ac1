import type { Plugin } from 'vite';

export function embedded(): Plugin;
