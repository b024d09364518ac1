#!/usr/bin/env node
// The `assay` command: the TypeScript sources, run as they are.
import { fileURLToPath } from 'node:url';
import { register } from 'tsx/esm/api';

// By default tsx obeys the working folder's tsconfig.json, and a project's folder must have no say in what is imported.
register({ tsconfig: fileURLToPath(new URL('../tsconfig.json', import.meta.url)) });
await import('../src/cli/main.ts');
