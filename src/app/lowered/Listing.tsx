import { editor } from 'monaco-editor/editor.js';
import { useEffect, useRef, type JSX } from 'react';
import { createEditor, optionsFor } from '../editor/monaco.ts';
import { linkListing, type Text } from './linked.ts';

const OPTIONS = { readOnly: true, tabFocusMode: true, renderLineHighlightOnlyWhenFocus: true };

const LABELS: editor.IDiffEditorConstructionOptions = {
  originalAriaLabel: 'Lowered WGSL, before',
  modifiedAriaLabel: 'Lowered WGSL, after',
};

type Linked = ReturnType<typeof linkListing>;

export function Listing({ wgsl, origins }: Text): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const listing = useRef<Linked>(null);

  useEffect(() => {
    const code = createEditor(host.current!, { ...OPTIONS, language: 'wgsl', ariaLabel: 'Lowered WGSL' });
    const linked = (listing.current = linkListing(code));
    return () => {
      linked.end();
      code.dispose();
    };
  }, []);
  useEffect(() => listing.current!.show({ wgsl, origins }), [wgsl, origins]);

  return <div ref={host} className="editor" />;
}

/** What changes from `before` to `after`. Side by side where there is room. */
export function Difference({ before, after }: { before: Text; after: Text }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const sides = useRef<Linked[]>([]);

  useEffect(() => {
    const diff = editor.createDiffEditor(host.current!, {
      ...optionsFor(host.current!),
      ...OPTIONS,
      hideUnchangedRegions: { enabled: true },
      lineDecorationsWidth: 20,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      renderOverviewRuler: false,
    });
    // Monaco drops these from the options that it is created with.
    diff.updateOptions(LABELS);
    const original = editor.createModel('', 'wgsl');
    const modified = editor.createModel('', 'wgsl');
    const model = diff.createViewModel({ original, modified });
    diff.setModel(model);
    const linked = (sides.current = [diff.getOriginalEditor(), diff.getModifiedEditor()].map(linkListing));
    return () => {
      for (const side of linked) side.end();
      diff.setModel(null);
      for (const part of [model, diff, original, modified]) part.dispose();
    };
  }, []);
  useEffect(() => sides.current[0]!.show(before), [before]);
  useEffect(() => sides.current[1]!.show(after), [after]);

  return <div ref={host} className="editor" />;
}
