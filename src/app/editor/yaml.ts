// Monaco's YAML, with one more rule for Enter. Its own registration loads late, and would undo the rule.
import { languages } from 'monaco-editor/editor.js';
import { conf, language } from 'monaco-editor/languages/definitions/yaml/yaml.js';

languages.register({ id: 'yaml' });
languages.setMonarchTokensProvider('yaml', language);
languages.setLanguageConfiguration('yaml', {
  ...conf,
  onEnterRules: [
    // After `- key: value`, the item's next key belongs under the first and not under the dash.
    { beforeText: /^\s*- \w+: +\S/, action: { indentAction: languages.IndentAction.Indent } },
    ...(conf.onEnterRules ?? []),
  ],
});
