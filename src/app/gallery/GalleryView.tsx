import { useRef, useState, type JSX } from 'react';
import { cards, type Card } from 'virtual:gallery';
import { closeDialog } from '../session/page.ts';
import { Form } from '../ui/form.tsx';
import { matcher, SearchBox } from '../ui/search.tsx';
import { Message } from '../ui/text.tsx';
import { openPlace } from '../workspace/open.ts';
import './gallery.css';
import { GROUPS } from './groups.ts';
import { pictureOf } from './pictures.ts';

function KernelCard({ card, onOpen }: { card: Card; onOpen: () => void }): JSX.Element {
  const { id, title, blurb, inputs, outputs, variantNames } = card;
  return (
    <li className="gallery-card">
      <img src={pictureOf(id)} alt="" loading="lazy" width={320} height={180} />
      <h4>
        <button onClick={onOpen}>{title}</button>
      </h4>
      <p>
        <Message text={blurb} />
      </p>
      <p className="gallery-shapes mono muted">
        {inputs.map((input) => (
          <span key={input}>{input} </span>
        ))}
        {outputs.map((output, i) => (
          <span key={output}>
            {i === 0 && '→ '}
            {output}{' '}
          </span>
        ))}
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
  const sections = useRef<HTMLDivElement>(null);
  const matches = matcher(search);
  const groups = GROUPS.map(({ heading, about, ids }) => {
    const found = ids
      .map((id) => cards.find((card) => card.id === id)!)
      .filter(({ id, title, blurb, inputs, outputs, variantNames }) =>
        matches(heading, id, title, blurb.replaceAll('`', ''), ...inputs, ...outputs, ...variantNames),
      );
    return { heading, about, found };
  }).filter(({ found }) => found.length > 0);
  const shown = groups.flatMap(({ found }) => found);
  const choose = ({ id }: Card): void => {
    closeDialog();
    void openPlace({ kind: 'example', id });
  };
  return (
    <>
      <Form className="gallery-search" role="search" onDone={() => shown.length === 1 && choose(shown[0]!)}>
        <SearchBox label="Search kernels, shapes and variants" value={search} onChange={setSearch} />
        <small role="status">
          {shown.length} of {cards.length}
        </small>
      </Form>
      {groups.length > 1 && (
        <nav className="gallery-index" aria-label="Groups">
          {groups.map(({ heading }, i) => (
            <button key={heading} className="link" onClick={() => sections.current!.children[i]!.scrollIntoView()}>
              {heading}
            </button>
          ))}
        </nav>
      )}
      {shown.length === 0 ? (
        <p className="empty">No kernel has all of these words.</p>
      ) : (
        <div ref={sections} className="gallery-groups">
          {groups.map(({ heading, about, found }) => (
            <section key={heading}>
              <hgroup>
                <h3>{heading}</h3>
                <p className="muted">{about}</p>
              </hgroup>
              <ul className="gallery-cards" aria-label={heading}>
                {found.map((card) => (
                  <KernelCard key={card.id} card={card} onOpen={() => choose(card)} />
                ))}
              </ul>
            </section>
          ))}
        </div>
      )}
    </>
  );
}
