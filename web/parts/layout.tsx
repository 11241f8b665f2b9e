import { type ReactNode, useEffect } from 'react';
import { Prose } from './text.js';

interface HeaderProps {
  title: string;
  /** The way back up. */
  parent?: { href: string; label: string };
  badges?: ReactNode;
  about?: ReactNode;
  children?: ReactNode;
}

/** Also names the browser's tab. Its children are the page's actions. */
export function Header({ title, parent, badges, about, children }: HeaderProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · unrepeat`;
  }, [title]);
  return (
    <header className="header">
      <div className="heading">
        {parent && (
          <a className="parent" href={parent.href}>
            {parent.label}
          </a>
        )}
        <div className="line">
          <h1>
            <Prose text={title} />
          </h1>
          {badges}
        </div>
        {about && <p className="muted">{about}</p>}
      </div>
      {children && <div className="line">{children}</div>}
    </header>
  );
}

interface CardProps {
  title: string;
  id?: string;
  aside?: ReactNode;
  /** Its content runs to its edges, as a table or a list of rows does. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, id, aside, flush, children }: CardProps): ReactNode {
  return (
    <section className="card" id={id}>
      <div className="card-head">
        <h2>{title}</h2>
        {aside && <span className="muted small">{aside}</span>}
      </div>
      <div className={flush ? 'card-rows' : 'card-body'}>{children}</div>
    </section>
  );
}

export function Stat({
  label,
  value,
  note,
}: {
  label: string;
  value: ReactNode;
  note: ReactNode;
}): ReactNode {
  return (
    <div className="card stat">
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      <span className="muted small">{note}</span>
    </div>
  );
}

/** A row of large figures, by name. */
export function KeyFigures({ figures }: { figures: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="key-figures">
      {Object.entries(figures).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A wide table scrolls sideways by itself, also from the keyboard. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls has to take the focus
    <section className="table" aria-label={label} tabIndex={0}>
      <table>{children}</table>
    </section>
  );
}
