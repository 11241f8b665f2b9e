/**
 * The value with `change` applied to each string, which also gets the key that the string stands under.
 * What does not change is shared with the original, so a value with nothing to change costs no memory.
 */
export function mapStrings<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    for (let at = 0; at < value.length; at++) {
      const part = mapStrings(value[at], change, key);
      if (Object.is(part, value[at])) continue;
      copy ??= [...value];
      copy[at] = part;
    }
    return (copy ?? value) as T;
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') return mapStrings(value.toJSON(), change, key);
  let copy: T | undefined;
  for (const name in value) {
    const part = mapStrings(value[name], change, name);
    // No ordinary field has a name as long as a key or an address.
    const renamed = name.length < 16 ? name : change(name, '');
    if (Object.is(part, value[name]) && renamed === name) continue;
    copy ??= { ...value };
    if (renamed !== name) delete copy[name];
    Object.defineProperty(copy, renamed, {
      value: part,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return copy ?? value;
}
