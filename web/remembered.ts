type StorageKind = 'localStorage' | 'sessionStorage';

/** A browser may refuse storage, as in a mail program's preview. Then a value lasts as long as the page. */
const inPage = new Map<string, string>();

export function recalled(place: StorageKind, key: string): string | undefined {
  try {
    return window[place].getItem(`unrepeat.${key}`) ?? undefined;
  } catch {
    return inPage.get(key);
  }
}

export function remember(place: StorageKind, key: string, value: string): void {
  try {
    window[place].setItem(`unrepeat.${key}`, value);
  } catch {
    inPage.set(key, value);
  }
}
