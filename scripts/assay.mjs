#!/usr/bin/env node
// The `assay` command. A package carries its bundle. A checkout makes one, whenever its sources have changed.
import { existsSync } from 'node:fs';

const checkout = new URL('bundle.mjs', import.meta.url);
const bundle = existsSync(checkout)
  ? await (await import(checkout)).currentBundle()
  : new URL('../lib/node/', import.meta.url);
await import(new URL('cli.js', bundle));
