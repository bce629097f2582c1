import { useEffect, useState } from 'preact/hooks';
import type { PageContent } from '../data.js';

const REFRESH_MS = 10_000;
const HEALTH_TIMEOUT_MS = 5000;
const PAGE_TIMEOUT_MS = 300_000;

export interface ShownContent extends PageContent {
  /** The gateway has stopped answering, so all that is shown is from before. */
  cutOff?: boolean;
}

export function contentOf(page: Document): PageContent {
  return JSON.parse(page.getElementById('data')?.textContent ?? '');
}

/** Undefined if no good answer comes in time. */
async function fetchText(path: string, timeoutMs: number): Promise<string | undefined> {
  // Built from parts, because fetch refuses an address that holds the gateway's token.
  const url = new URL(path, location.origin + location.pathname);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(timeoutMs) });
    return response.ok ? await response.text() : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The content, kept fresh while a gateway serves the page and the tab is in view. A large ledger makes the page slow
 * to come, so a frozen gateway is told by its health check.
 */
export function useContent(initial: PageContent): ShownContent {
  const [content, setContent] = useState<ShownContent>(initial);
  useEffect(() => {
    if (!initial.live) return;
    let loading = false;
    const cutOff = (): void => setContent((before) => ({ ...before, cutOff: true }));
    const refresh = async (): Promise<void> => {
      if (document.hidden) return;
      if ((await fetchText('healthz', HEALTH_TIMEOUT_MS)) === undefined) return cutOff();
      if (loading) return;
      loading = true;
      const page = await fetchText('', PAGE_TIMEOUT_MS);
      loading = false;
      if (page === undefined) cutOff();
      else setContent(contentOf(new DOMParser().parseFromString(page, 'text/html')));
    };
    setInterval(refresh, REFRESH_MS);
    document.addEventListener('visibilitychange', refresh);
  }, []);
  return content;
}
