import type { editor } from 'monaco-editor/editor.js';
import { useEffect, useRef, type JSX } from 'react';
import { createEditor } from './monaco.ts';

/** WGSL to read. Its scroll position outlasts a change of text, so that an edit's effect can be watched. */
export function Listing({ label, wgsl }: { label: string; wgsl: string }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const listing = useRef<editor.IStandaloneCodeEditor>(null);

  useEffect(() => {
    const created = createEditor(host.current!, {
      language: 'wgsl',
      ariaLabel: label,
      readOnly: true,
      tabFocusMode: true,
    });
    listing.current = created;
    return () => created.dispose();
  }, [label]);

  useEffect(() => {
    const view = listing.current!.saveViewState();
    listing.current!.setValue(wgsl);
    listing.current!.restoreViewState(view);
  }, [label, wgsl]);

  return <div ref={host} className="editor" />;
}
