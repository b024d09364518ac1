import { useState, type JSX } from 'react';
import { cards, type Card } from 'virtual:gallery';
import { closeDialog } from '../session/page.ts';
import { Form } from '../ui/form.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { Message } from '../ui/text.tsx';
import { openPlace } from '../workspace/open.ts';
import './gallery.css';

function KernelCard({ card, onOpen }: { card: Card; onOpen: () => void }): JSX.Element {
  const { title, blurb, inputs, outputs, variantNames } = card;
  return (
    <li className="gallery-card">
      <h3>
        <button onClick={onOpen}>{title}</button>
      </h3>
      <p>
        <Message text={blurb} />
      </p>
      <p className="gallery-shapes mono muted">
        {inputs.map((input) => (
          <span key={input}>{input} </span>
        ))}
        <span>→ {outputs.join(' ')}</span>
      </p>
      <ol className="gallery-variants" aria-label="Variants">
        {variantNames.map((variantName) => (
          <li key={variantName}>{variantName}</li>
        ))}
      </ol>
    </li>
  );
}

export function GalleryView(): JSX.Element {
  const [search, setSearch] = useState('');
  const matches = matcher(search);
  const shown = cards.filter(({ id, title, blurb, inputs, outputs, variantNames }) =>
    matches(id, title, blurb.replaceAll('`', ''), ...inputs, ...outputs, ...variantNames),
  );
  const choose = ({ id }: Card): void => {
    closeDialog();
    void openPlace({ kind: 'example', id });
  };
  return (
    <>
      <p className="muted">
        Each kernel has several variants, from naive to fast. Open one, and press Tune to find the best for your
        adapter.
      </p>
      <Form className="gallery-search" role="search" onDone={() => shown.length === 1 && choose(shown[0]!)}>
        <SearchBox label="Search kernels, shapes and variants" value={search} onChange={setSearch} />
        <small role="status">
          {shown.length} of {cards.length}
        </small>
      </Form>
      {shown.length === 0 ? (
        <p className="empty">No kernel has all of these words.</p>
      ) : (
        <ul className="gallery-cards" aria-label="Kernels">
          {shown.map((card) => (
            <KernelCard key={card.id} card={card} onOpen={() => choose(card)} />
          ))}
        </ul>
      )}
    </>
  );
}
