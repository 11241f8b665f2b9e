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

/** Brings it into view, unless all of it is there already. */
export function reveal(element: Element | null, block: ScrollLogicalPosition): void {
  const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
  const covered = Math.max(0, document.querySelector('.pinned')?.getBoundingClientRect().bottom ?? 0);
  if (top < covered || bottom > innerHeight) element?.scrollIntoView({ block });
}
