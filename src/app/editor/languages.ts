import { languages } from 'monaco-editor/editor.js';
import { language as wgsl, conf as wgslConf } from 'monaco-editor/languages/definitions/wgsl/wgsl.js';
import { language as yaml, conf as yamlConf } from 'monaco-editor/languages/definitions/yaml/yaml.js';
import { CLAMP_MODES } from '../../base/layout.ts';

// Monaco's WGSL, with Assay's layouts, generics and directives, and WESL's keywords.
const WORDS = ['Layout', 'create_layout', 'iteration', ...CLAMP_MODES.map((mode) => `clamp_${mode}`)];

languages.register({ id: 'wgsl' });
languages.setLanguageConfiguration('wgsl', wgslConf);
languages.setMonarchTokensProvider('wgsl', {
  ...wgsl,
  keywords: [...wgsl.keywords, 'import', 'package', 'super', 'as'],
  predeclared_intrinsics: [...wgsl.predeclared_intrinsics, ...WORDS],
  tokenizer: {
    ...wgsl.tokenizer,
    root: [
      [/#\d+/, 'number'],
      [/^(\s*#\s*(?:error|warning)\b)(.*)$/, ['keyword', 'string']],
      [/^(\s*#\s*include\s*)(<[^>]*>)/, ['keyword', 'string']],
      [/^\s*#\s*(?:else\s+if\w*|[a-z_]+)/, 'keyword'],
      [/defined\b/, 'keyword'],
      [/"[^"]*"/, 'string'],
      // These make good names for variables too, so only a call is ours.
      [/(?:shape|strides|offset|layout_(?:slice|permute|load|store|dim|stride))(?=\s*\()/, 'variable.predefined'],
      ...wgsl.tokenizer.root!,
    ],
  },
});

// Monaco's YAML, with one more rule for Enter. Its own registration loads late, and would undo the rule.
languages.register({ id: 'yaml' });
languages.setMonarchTokensProvider('yaml', yaml);
languages.setLanguageConfiguration('yaml', {
  ...yamlConf,
  onEnterRules: [
    // After `- key: value`, the item's next key belongs under the first and not under the dash.
    { beforeText: /^\s*- \w+: +\S/, action: { indentAction: languages.IndentAction.Indent } },
    ...(yamlConf.onEnterRules ?? []),
  ],
});

// A contract is Markdown whose front matter and `fkc` blocks are YAML. Monaco's own Markdown knows neither.
languages.register({ id: 'fkc' });

languages.setLanguageConfiguration('fkc', { comments: { blockComment: ['<!--', '-->'] } });

languages.setMonarchTokensProvider('fkc', {
  tokenizer: {
    start: [
      [/^---\s*$/, { token: 'comment', switchTo: '@frontMatter', nextEmbedded: 'yaml' }],
      [/.*/, { token: '@rematch', switchTo: '@prose' }],
    ],
    frontMatter: [[/^---\s*$/, { token: 'comment', switchTo: '@prose', nextEmbedded: '@pop' }]],
    prose: [
      [/^#{1,6} .*/, 'heading'],
      [/^\s*```fkc\s*$/, { token: 'comment', next: '@embedded', nextEmbedded: 'yaml' }],
      [/^\s*```(wgsl|js|javascript|yaml)\s*$/, { token: 'comment', next: '@embedded', nextEmbedded: '$1' }],
      [/^\s*```.*/, 'comment', '@block'],
      [/`[^`]+`/, 'string'],
      [/\*\*[^*]+\*\*/, 'strong'],
      [/<!--.*?-->/, 'comment'],
    ],
    embedded: [[/^\s*```\s*$/, { token: 'comment', next: '@pop', nextEmbedded: '@pop' }]],
    block: [
      [/^\s*```\s*$/, 'comment', '@pop'],
      [/.+/, 'string'],
    ],
  },
});
