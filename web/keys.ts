import { useLayoutEffect, useRef } from 'react';

/** By key: its label and its action. One that is false is off. */
export type Keys = Record<string, [label: string, act: () => void] | false | undefined>;

const mounted = new Set<{ current: Keys }>();

export const keysInForce = (): [key: string, label: string][] =>
  [...mounted].flatMap(({ current }) =>
    Object.entries(current).flatMap(([key, bound]): [string, string][] => (bound ? [[key, bound[0]]] : [])),
  );

/** Only moves may repeat. A key that is held down must not approve a whole queue. */
const repeatable = new Set(['j', 'k']);

/** They hold while the component is mounted, except in a field or under a dialog. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const bound = latest.current[event.key];
      const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select');
      const isChord = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
      if (!bound || isTyping || isChord || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      if (!event.repeat || repeatable.has(event.key)) bound[1]();
    }
    mounted.add(latest);
    addEventListener('keydown', onKey);
    return () => {
      mounted.delete(latest);
      removeEventListener('keydown', onKey);
    };
  }, []);
}

/** `j` and `k` move the focus through a list's links, and Enter then follows one as it always does. */
export function useRowKeys(noun: string): void {
  function move(by: number): void {
    const links = [...document.querySelectorAll<HTMLElement>('main a.row-link')];
    links[Math.max(0, links.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
  }
  useKeys({ j: [`Next ${noun}`, () => move(1)], k: [`Previous ${noun}`, () => move(-1)] });
}
