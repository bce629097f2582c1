import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeStored } from '../../src/recovery/files/store.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { archive, CAUGHT, gatewayCall, team } from '../audit/records.js';
import { mockProvider, modelsFor, serveProcess } from '../gateway/harness.js';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { LEVELS, project, set } from '../support/policy.js';
import { TEAMS, writeCalls } from './activity.js';
import { CHROMIUM, launch } from './browser.js';

const SKIPPED = !CHROMIUM && process.env.TIERGATE_REQUIRE_ALL !== '1';
if (SKIPPED) process.stderr.write("Skipping the page's browser tests: chromium is not on PATH.\n");

const MARKUP = '</script><img src=x onerror="document.title=1"><!--';

/** A project with something for every section. */
function busyProject() {
  const { folder, path, edit } = project();
  writeFiles(folder, { ...TEAMS, '.tiergate/suites/legacy.yaml': 'description: Unused.\n' });
  edit(LEVELS, set('tiers.T3.confirm', false));
  writeCalls(folder, 1000);
  const result = (solveRate, meanCost) => ({ solveRate, meanCost, solveRateSpread: 0, meanCostSpread: 0 });
  const policies = { tiergate: result(0.7, 0.02), cascade: result(0.7, 0.05), 'always-reflect': result(0.3, 0.01) };
  writeStored(path('state/local'), 'evaluation', {
    rows: 100,
    splits: 2,
    budget: 0.03,
    policies,
    curve: [result(0, 0), policies.tiergate],
  });
  const table = [0.7, 0.5, 0.1].map((solveRate, lambda) => ({
    lambda,
    solveRate,
    meanCost: solveRate / 20,
    budget: solveRate / 10 - 1e-6,
  }));
  writeStored(path('state/local'), 'calibration', { rows: 50, budget: 0.06, table });
  return folder;
}

describe.skipIf(SKIPPED)('the page in Chromium', () => {
  let browser: Browser;
  const home = mkdtempSync(join(tmpdir(), 'tiergate-'));
  beforeAll(async () => {
    browser = await launch(home);
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(home, { recursive: true, force: true });
  });

  /** A page that fails its test on any script error, or any request for something else. */
  async function visit(url, options = {}, prepare = (_page) => {}) {
    const page = await browser.newPage(options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => request.url() !== url && faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await prepare(page);
    await page.goto(url);
    return page;
  }

  function open(folder, options = {}) {
    expect(tiergate(folder, ['report']).status).toBe(0);
    return visit(pathToFileURL(join(folder, 'tiergate-report.html')).href, { offline: true, ...options });
  }

  test('with no data, each section names the command that fills it', async () => {
    const page = await open(scratch());
    const commands = { gates: 'audit --runs', runs: 'install', router: 'serve', recovery: 'recovery evaluate' };
    for (const [id, command] of Object.entries(commands))
      expect(await page.innerText(`#${id}`)).toContain(`tiergate ${command}`);
    expect(await page.innerText('#verifier')).toMatch(/All \d+ checks passed/);
  });

  test('starts with the replay of past sessions, and holds none of their text', async () => {
    const usage = { model: 'claude-opus-5-5', input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 };
    const calls = [{ tool: 'write', path: 'src/hidden.ts', added: 400 }];
    const turns = [{ prompt: 'Refactor the hidden module', calls, usage }];
    const folder = scratch({ 'past.jsonl': JSON.stringify({ turns }) });
    tiergate(folder, ['report', '--sessions', 'past.jsonl']);
    const file = join(folder, 'tiergate-report.html');
    const page = await visit(pathToFileURL(file).href);
    expect(await page.innerText('section')).toMatch(
      /100\.0\s*gates in 100 prompts.*As recorded\s+\$0\.024.*costs more/s,
    );
    expect(readFileSync(file, 'utf8')).not.toMatch(/hidden\.ts|hidden module/);
  });

  test('grades and plans as the command does, with the vocabulary of the team', async () => {
    const { folder, run, edit } = project();
    edit('orchestration/vocabulary/team.yaml', set('T3', { acts: ['frobnicate'] }));
    const page = await open(folder);
    for (const text of ['Frobnicate it', '這是什麼？', '😀 重構首頁，不要部署', 'fix a typo']) {
      await page.fill('#task', text);
      const { tier, tasks } = run('plan', text, '--json').json;
      expect([await page.innerText('#tier'), await page.locator('.steps p').allInnerTexts()]).toEqual([
        tier,
        tasks.map(({ subject }) => subject),
      ]);
    }
    await page.fill('#task', '😀 重構首頁，不要部署');
    expect([await page.innerText('mark.negation'), await page.innerText('mark.negated')]).toEqual(['不要', '部署']);
  });

  test('shows the policy, the records, the router and recovery', async () => {
    const page = await open(busyProject());
    const cell = page.getByRole('button', { name: /^site T2/ });
    expect(await cell.getAttribute('aria-label')).toContain(
      'Fewest requirements rounds 1 (host default), Most requirements rounds 2 (tier cap)',
    );
    expect(await page.innerText('#verifier')).toContain('T3 does not ask a person to confirm');
    expect(await page.locator('.node.dead span').allInnerTexts()).toEqual(['legacy']);
    expect(await page.innerText('#gates')).toMatch(/Review\s+keep\s+2\s*catches.*possible under-grading/s);
    expect(await page.locator('#runs .name').first().innerText()).toBe('orders-migration');
    expect(await page.innerText('#runs')).toMatch(/T3\s+\$4\.00\s+1M\s+200/);
    expect(await page.locator('#router .figure').allInnerTexts()).toEqual(['64.0%', '20.0%', '6.0%']);
    expect(await page.locator('#router .advice').allInnerTexts()).toEqual([
      expect.stringContaining('Above 5%'),
      expect.stringContaining('Above 10%'),
    ]);
    expect(await page.innerText('.tile[href="#router"]')).toContain('latest calls are degraded');
    expect(await page.innerText('#router table')).toMatch(/main\/small\s+open/);
    expect(await page.locator('text.baseline').allTextContents()).toEqual(['cascade', 'always-reflect']);
  });

  test('works by keyboard, in Chinese, in the dark and on a phone', async () => {
    const page = await open(busyProject(), {
      viewport: { width: 360, height: 700 },
      colorScheme: 'dark',
      locale: 'zh-CN',
    });
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect([await page.innerText('#try-title'), await background(), await overflow()]).toEqual([
      '试一个任务',
      'rgb(18, 20, 23)',
      0,
    ]);
    await page.click('#verifier summary');
    const claims = await page.locator('#verifier td:nth-child(3)').allInnerTexts();
    expect(claims.filter((claim) => !/\p{Script=Han}/u.test(claim))).toEqual([]);
    expect(claims.length).toBeGreaterThan(20);
    const hidden = (scrollers) => scrollers.map((each) => each.scrollWidth - each.clientWidth);
    expect(await page.locator(':is(.matrix, .wide) > .scroller').evaluateAll(hidden)).toEqual([0, 0, 0]);

    await page.focus('nav a:last-child');
    for (const key of ['Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(background).toBe('rgb(247, 247, 245)');
    expect([await page.innerText('#try-title'), await page.getAttribute('html', 'lang'), await overflow()]).toEqual([
      'Try a task',
      'en',
      0,
    ]);

    await page.getByRole('button', { name: /^site T3/ }).press('Enter');
    expect(await page.innerText('.working')).toMatch(/Most requirements rounds\s+3\s+–\s+4\s+4\s+3/);
    await page.getByRole('button', { name: 'writer' }).press('Enter');
    expect(await page.innerText('#graph')).toContain('Used by: writing');
    const reading = async () => [await page.innerText('#budget'), await page.innerText('#solved')];
    expect(await reading()).toEqual(['$0.06', '50.0%']);
    await page.getByRole('slider').press('End');
    expect(await reading()).toEqual(['$0.07', '70.0%']);
    await page.getByRole('slider').press('ArrowLeft');
    expect(await reading()).toEqual(['$0.0694', '50.0%']);
  });

  test("users' text stays text", async () => {
    const { folder, path, edit } = project();
    edit('orchestration/strategies/build.yaml', set('steps.2.subject', MARKUP));
    writeFiles(folder, { '.agent-teams/a/team.json': JSON.stringify(team(MARKUP, 'T2', CAUGHT)) });
    appendLedger(path('state/local'), 'gateway', [gatewayCall({ model: MARKUP })]);
    const page = await open(folder);
    await page.fill('#task', `refactor ${MARKUP}`);
    for (const part of ['.marked', '.steps', '#gates', '#runs', '#router'])
      expect(await page.textContent(part)).toContain(MARKUP);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('serve shows it live, behind its token, and says when it is cut off', async () => {
    const mock = await mockProvider();
    const token = 'a-token-made-up-for-this-test';
    const { url, post, child, exited } = await serveProcess(modelsFor(mock), { TIERGATE_TOKEN: token });
    expect((await fetch(url)).status).toBe(401);
    const page = await visit(`${url}/`, { httpCredentials: { username: '', password: token } }, (fresh) =>
      fresh.clock.install(),
    );
    expect(await page.innerText('#router')).toMatch(/No call has come yet.*main\/small\s+closed/s);
    await page.fill('#task', 'still typing');

    await post('Fix the typo', { headers: { authorization: `Bearer ${token}` } });
    const refreshed = async (selector) => {
      await page.clock.fastForward(10_000);
      return page.innerText(selector);
    };
    await expect.poll(() => refreshed('#router'), { timeout: 50_000, interval: 300 }).toContain('100.0%');
    expect(await page.inputValue('#task')).toBe('still typing');
    expect(await page.content()).not.toContain(token);
    child.kill();
    await exited;
    await expect.poll(() => refreshed('main > .lede'), { timeout: 30_000 }).toContain('not answering');
  });
});

test('the file holds no prompt, goal, address or key', () => {
  const secret = 'hunter2';
  const { folder, run, path, edit } = project();
  edit('roles/writer.yaml', set('prompt', secret));
  edit('domains/site.yaml', set('guidance', secret));
  edit('orchestration/models.yaml', [
    set('providers.openai.baseUrl', `http://127.0.0.1/${secret}`),
    set('redis', { url: `redis://:${secret}@127.0.0.1` }),
  ]);
  edit('orchestration/cases/mine.yaml', { cases: [{ text: `fix a "typo" in ${secret}`, tier: 'T3' }] });
  writeFiles(folder, archive(team('a', 'T2', CAUGHT, { description: `Refactor ${secret}`, captainSessionId: secret })));
  appendLedger(path('state/local'), 'gateway', [gatewayCall({ task: secret })]);
  run('report', '--out', 'out/page.html');
  const page = readFileSync(join(folder, 'out/page.html'), 'utf8');
  expect(page).toContain('orchestration/cases/mine.yaml');
  expect(page).not.toContain(secret);
  expect(page).not.toContain(folder);
});

test('the summary is exact, and stays small however many calls and tasks there are', () => {
  const folder = scratch();
  writeCalls(folder, 30_000, 30_000);
  const { router, runs } = tiergate(folder, ['report', '--json']).json;
  expect(router.total).toEqual({
    calls: 30_000,
    routed: 30_000,
    fast: 19_200,
    chosenFast: 24_000,
    escalated: 4800,
    degraded: 1800,
  });
  expect(router.series.length).toBeLessThanOrEqual(61);
  expect(router.models.find(({ model }) => model === 'main/big').firstToken.p50 / 2000).toBeCloseTo(1, 1);
  expect(runs.tiers.map(({ tier, spend }) => [tier, spend.calls, Math.round(spend.usd * 10) / 10])).toEqual([
    ['T1', 24_000, 115.2],
    ['T3', 6000, 120],
  ]);
  expect(tiergate(folder, ['report', '--json', '--since', '2026-09-03']).json.router.total.calls).toBe(10_000);
});
