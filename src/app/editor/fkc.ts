// A contract is Markdown whose front matter and `fkc` blocks are YAML. Monaco's own Markdown knows neither.
import { languages } from 'monaco-editor/editor.js';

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
