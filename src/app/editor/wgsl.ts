// Monaco's WGSL, with Assay's layouts and generics.
import { languages } from 'monaco-editor/editor.js';
import { conf, language } from 'monaco-editor/languages/definitions/wgsl/wgsl.js';
import { CLAMP_MODES } from '../../base/layout.ts';

const WORDS = ['Layout', 'create_layout', 'iteration', ...CLAMP_MODES.map((mode) => `clamp_${mode}`)];

languages.register({ id: 'wgsl' });
languages.setLanguageConfiguration('wgsl', conf);
languages.setMonarchTokensProvider('wgsl', {
  ...language,
  predeclared_intrinsics: [...language.predeclared_intrinsics, ...WORDS],
  tokenizer: {
    ...language.tokenizer,
    root: [
      [/#\d+/, 'number'],
      // These make good names for variables too, so only a call is ours.
      [/(?:shape|strides|offset|layout_(?:slice|permute|load|store|dim|stride))(?=\s*\()/, 'variable.predefined'],
      ...language.tokenizer.root!,
    ],
  },
});
