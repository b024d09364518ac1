import { editor } from 'monaco-editor/editor.js';

/** At the end of its text, an editor passes the wheel on to the page around the frame. */
export function letPageScroll(): void {
  // Monaco reads this option only while it makes an editor, so it has to be the default by then.
  Object.assign(editor.EditorOptions.scrollbar.defaultValue, { alwaysConsumeMouseWheel: false });
}
