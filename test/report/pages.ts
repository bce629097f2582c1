import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { renderPage } from '../../src/report/html/document.js';
import { tiergate } from '../support/cli.js';
import { launch } from './browser.js';

/** Ways to open a page, all in one browser. */
export function sharedBrowser() {
  let browser: Browser;
  let sharedTab: Page;
  const home = mkdtempSync(join(tmpdir(), 'tiergate-'));
  beforeAll(async () => {
    browser = await launch(home);
    sharedTab = await browser.newPage({ offline: true });
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(home, { recursive: true, force: true });
  });

  /**
   * A page that fails its test on any script error, or any request for something else. A new tab is slow to start, so
   * visits with no options share one.
   */
  async function visit(url, options = undefined, prepare = (_page) => {}) {
    const page = options ? await browser.newPage(options) : sharedTab;
    const faults = [];
    await page.removeAllListeners();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => [url, `${url}healthz`].includes(request.url()) || faults.push(request.url()));
    onTestFinished(async () => {
      await (options ? page.close() : page.evaluate(() => localStorage.clear()));
      expect(faults).toEqual([]);
    });
    await prepare(page);
    await page.goto(url);
    return page;
  }

  function show(data, options = undefined) {
    const file = join(home, 'page.html');
    writeFileSync(file, renderPage({ data }));
    return visit(pathToFileURL(file).href, options);
  }

  /** Runs `report` in the folder, and opens the file that it wrote. */
  function open(folder, ...args) {
    expect(tiergate(folder, ['report', ...args]).status).toBe(0);
    const file = join(folder, 'tiergate-report.html');
    return visit(pathToFileURL(file).href).then((page) => ({
      page,
      html: readFileSync(file, 'utf8'),
    }));
  }

  /** A gateway's page, whose clock `next` winds on until a part of it says what is expected. */
  async function watch(url, options = {}) {
    const page = await visit(`${url}/`, options, (fresh) => fresh.clock.install());
    const refreshed = (selector) => page.clock.fastForward(10_000).then(() => page.innerText(selector));
    const next = (selector, expected) =>
      expect.poll(() => refreshed(selector), { timeout: 50_000, interval: 200 }).toMatch(expected);
    return { page, next };
  }

  return { show, open, watch };
}
