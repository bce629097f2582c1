import { useEffect, useState } from 'preact/hooks';
import type { PageData } from '../data.js';

const REFRESH_MS = 10_000;

export function dataOf(page: Document): PageData {
  return JSON.parse(page.getElementById('data')?.textContent ?? '');
}

async function fetchData(): Promise<PageData> {
  // Built from parts, because fetch refuses an address that holds the gateway's token.
  const response = await fetch(location.origin + location.pathname);
  return dataOf(new DOMParser().parseFromString(await response.text(), 'text/html'));
}

/** The data, kept fresh while a gateway serves the page and the tab is in view. */
export function useData(initial: PageData): { data: PageData; cutOff: boolean } {
  const [state, setState] = useState({ data: initial, cutOff: false });
  useEffect(() => {
    if (!initial.live) return;
    const refresh = async (): Promise<void> => {
      const fresh = document.hidden ? undefined : await fetchData().catch(() => null);
      setState(({ data, cutOff }) => ({ data: fresh ?? data, cutOff: fresh === undefined ? cutOff : !fresh }));
    };
    const timer = setTimeout(refresh, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [state]);
  return state;
}
