import { useState } from 'preact/hooks';

/** A browser may refuse storage, as in a sandboxed frame. A choice then lasts until the page is closed. */
function withStorage<Value>(use: (storage: Storage) => Value): Value | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** A choice of the reader's that outlasts a reload. It is undefined until one is made. */
export function usePreference(name: string): [string | undefined, (value: string) => void] {
  const key = `tiergate.${name}`;
  const [value, setValue] = useState(() => withStorage((storage) => storage.getItem(key)) ?? undefined);
  const choose = (chosen: string): void => {
    withStorage((storage) => storage.setItem(key, chosen));
    setValue(chosen);
  };
  return [value, choose];
}
