import { editor } from 'monaco-editor/editor.js';
import { usePage } from '../session/page.ts';

// Light, then dark. Monaco takes no CSS variables, so the surfaces repeat styles/theme.css.
const TOKENS = {
  '': ['#1b2129', '#dde3ea'],
  comment: ['#5a6573', '#96a1af'],
  keyword: ['#7a35b0', '#cba2f5'],
  heading: ['#1a57b5', '#85b6ff'],
  type: ['#1a57b5', '#85b6ff'],
  'variable.predefined': ['#1a57b5', '#85b6ff'],
  annotation: ['#8f4a00', '#e9b570'],
  number: ['#8f4a00', '#e9b570'],
  string: ['#14663a', '#8bd3a5'],
  regexp: ['#14663a', '#8bd3a5'],
} as const;

const SURFACES = {
  'editor.background': ['#ffffff', '#14181d'],
  'editor.foreground': TOKENS[''],
  'editor.lineHighlightBackground': ['#f5f7f9', '#1b2027'],
  'editorLineNumber.foreground': ['#687381', '#8591a0'],
  'editorLineNumber.activeForeground': TOKENS[''],
  'editorBracketHighlight.foreground1': TOKENS[''],
  'editorBracketHighlight.foreground2': TOKENS[''],
  'editorBracketHighlight.foreground3': TOKENS[''],
  'editorWidget.background': ['#ffffff', '#232a33'],
  'editorWidget.border': ['#b4bdc8', '#4a5563'],
  'widget.border': ['#b4bdc8', '#4a5563'],
  'list.activeSelectionBackground': ['#dce9fc', '#28456e'],
  'list.activeSelectionForeground': TOKENS[''],
  'list.highlightForeground': TOKENS.type,
  'list.focusHighlightForeground': TOKENS.type,
  'diffEditor.insertedLineBackground': ['#14703c12', '#6fd39614'],
  'diffEditor.insertedTextBackground': ['#14703c14', '#6fd39618'],
  'diffEditor.removedLineBackground': ['#b8231c10', '#ff968c14'],
  'diffEditor.removedTextBackground': ['#b8231c12', '#ff968c18'],
  'diffEditor.unchangedRegionBackground': ['#f3f5f7', '#1b2027'],
  'diffEditor.unchangedRegionForeground': TOKENS.comment,
  'editorIndentGuide.background1': ['#e8ecf0', '#262d36'],
} as const;

for (const [name, side] of [['light', 0] as const, ['dark', 1] as const]) {
  editor.defineTheme(name, {
    base: name === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      ...Object.entries(TOKENS).map(([token, colours]) => ({ token, foreground: colours[side] })),
      { token: 'heading', fontStyle: 'bold' },
      { token: 'strong', fontStyle: 'bold' },
    ],
    colors: Object.fromEntries(Object.entries(SURFACES).map(([key, colours]) => [key, colours[side]])),
  });
}

editor.setTheme(usePage.getState().theme);
usePage.subscribe(({ theme }, before) => theme !== before.theme && editor.setTheme(theme));
