import type { ReactNode } from 'react';

const size = 20;

/**
 * The browser lays out and paints only the chunks near the screen, and still finds text in the others.
 * So a long run scrolls like a short one.
 */
export function Chunks({ children }: { children: readonly ReactNode[] }): ReactNode {
  if (children.length <= 5 * size) return children;
  return Array.from({ length: Math.ceil(children.length / size) }, (_, at) => (
    <div key={at} className="chunk">
      {children.slice(at * size, (at + 1) * size)}
    </div>
  ));
}

/** Brings it into view, unless all of it is there already. One that is too tall is shown from its start. */
export function reveal(element: Element | null): void {
  if (!element) return;
  const { top, bottom, height } = element.getBoundingClientRect();
  const covers = [...document.querySelectorAll('.pinned, .pinned > .header, .pair-head')];
  const covered = Math.max(0, ...covers.map((cover) => cover.getBoundingClientRect().bottom));
  if (top >= covered && bottom <= innerHeight) return;
  element.scrollIntoView({ block: height > innerHeight / 2 ? 'start' : 'center' });
}
