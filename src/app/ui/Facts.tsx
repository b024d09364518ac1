import { Fragment, type JSX, type ReactNode } from 'react';

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): JSX.Element {
  return (
    <dl className="facts">
      {facts.map(([name, value], index) => (
        <Fragment key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
