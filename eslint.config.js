import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/testing.ts', '**/testing/**'];

// Each folder of src/ and the folders that it may import: see docs/internals/architecture.md.
const BELOW = ['base', 'runtime', 'contract', 'wgsl', 'tensor', 'plan', 'gpu', 'simulator'];
const FEATURES = ['threads', 'check', 'infer', 'inputs', 'tune', 'play', 'export', 'lessons', 'bench'];
const CORE = [...BELOW, 'timing', 'verify', ...FEATURES, 'engine', 'share'];
const LAYERS = {
  base: [],
  runtime: [],
  contract: ['base', 'runtime', 'tensor', 'wgsl'],
  wgsl: ['base', 'runtime', 'tensor'],
  tensor: ['base', 'runtime'],
  share: ['base'],
  plan: ['base', 'runtime', 'contract', 'wgsl', 'tensor'],
  gpu: ['base', 'runtime', 'wgsl', 'tensor', 'plan'],
  simulator: ['base', 'wgsl', 'tensor', 'plan', 'gpu'],
  timing: ['base', 'runtime', 'tensor', 'plan', 'gpu'],
  verify: [...BELOW, 'timing'],
  // A feature may build on one before it.
  ...Object.fromEntries(FEATURES.map((name, i) => [name, [...BELOW, 'timing', 'verify', ...FEATURES.slice(0, i)]])),
  bench: [...BELOW, 'timing', 'verify', 'tune', 'share'],
  engine: CORE,
  'language-service': ['base', 'contract', 'wgsl', 'tensor', 'plan'],
  browser: CORE,
  app: [...CORE, 'language-service', 'browser'],
  node: CORE,
  cli: [...CORE, 'node'],
};
const DOM = ['window', 'document', 'navigator', 'location', 'localStorage', 'indexedDB'];
const NODE = ['process', 'Buffer'];

// The command line runs kernels only through src/index.ts and node/index.ts. It may share the page's words for results.
const BENEATH_THE_API = {
  regex: `^(\\.\\./)+(?!verify/format|tune/(space|types)|bench/(report|sheet))((${['wgsl', 'plan', 'gpu', 'simulator', 'timing', 'verify', 'engine', ...FEATURES].join('|')})/|node/(dawn|isolated|reference|tuning-file))`,
  allowTypeImports: true,
  message: 'The command line is a client of the public API.',
};

// The page's worker reaches the engine only through src/index.ts. It may use the browser's host, and two files of the page.
const WORKER_BENEATH_THE_API = {
  regex: '^\\.\\./(?!\\.\\./index\\.ts|\\.\\./browser/|storage/decisions\\.ts|workspace/delta\\.ts)|^node:',
  allowTypeImports: true,
  message: 'The worker is a client of the public API.',
};

function layer([name, allowed]) {
  const barred = Object.keys(LAYERS).filter((other) => other !== name && !allowed.includes(other));
  const patterns = [{ regex: `^(\\.\\./)+(${barred.join('|')})/`, message: 'Imports go one way, down the layers.' }];
  const onNode = name === 'node' || name === 'cli';
  if (name === 'cli') patterns.push(BENEATH_THE_API);
  if (!onNode) patterns.push({ regex: '^node:', message: 'Only node/ and cli/ know Node.' });
  return {
    files: [`src/${name}/**`],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...(name === 'app' || name === 'browser' ? [] : DOM), ...(onNode ? [] : NODE)],
    },
  };
}

export default [
  { ignores: ['dist', 'lib', 'test-results'] },
  js.configs.recommended,
  ...ts.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['src/app/**'], ...reactHooks.configs.flat.recommended },
  ...Object.entries(LAYERS).map(layer),
  {
    files: ['src/app/worker/**'],
    // client.ts is the page's end.
    ignores: [...TESTS, 'src/app/worker/client.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [WORKER_BENEATH_THE_API] }],
      'no-restricted-syntax': ['error', { selector: 'ImportExpression', message: WORKER_BENEATH_THE_API.message }],
    },
  },
  // This code runs in an exported page, and never in Assay.
  { files: ['src/export/embedded/page.ts'], rules: { 'no-restricted-globals': ['error', ...NODE] } },
];
