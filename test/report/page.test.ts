import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeStored } from '../../src/recovery/files/store.js';
import { readRecoveryData } from '../../src/report/html/recovery-data.js';
import { HealthTally } from '../../src/report/html/router-health.js';
import { appendLedger } from '../../src/storage/ledger.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { archive, CAUGHT, CLEAN, gatewayCall, guardTask, START, severities, team } from '../audit/records.js';
import { mockProvider, modelsFor, serveProcess } from '../gateway/harness.js';
import { jsonl, syntheticRows } from '../recovery/synthetic.js';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { LEVELS, project, set } from '../support/policy.js';
import { TEAMS, writeCalls } from './activity.js';
import { CHROMIUM } from './browser.js';
import { sharedBrowser } from './pages.js';

const SKIPPED = !CHROMIUM && process.env.TIERGATE_REQUIRE_ALL !== '1';
if (SKIPPED) process.stderr.write("Skipping the page's browser tests: chromium is not on PATH.\n");

const MARKUP = '</script><img src=x onerror="document.title=1"><!--';
const LONG_NAME = 'move-the-checkout-flow-to-the-new-payment-provider-attempt-';
const DAY = 86_400_000;
const PHONE = { viewport: { width: 360, height: 700 } };
const ROUTER_TILE = '.tile[href="#router"]';

function writeRecovery(localDir) {
  const result = (solveRate, meanCost) => ({ solveRate, meanCost, solveRateSpread: 0, meanCostSpread: 0 });
  const tiergate = { ...result(0.7, 0.02), refusedSplits: 1 };
  const policies = { tiergate, cascade: result(0.7, 0.05), 'always-reflect': result(0.3, 0.01) };
  const curve = [result(0, 0), tiergate];
  writeStored(localDir, 'evaluation', {
    source: 'rows.jsonl',
    rows: 100,
    splits: 2,
    learnedSplits: 2,
    budget: 0.03,
    policies,
    curve,
  });
  const table = [0.7, 0.5, 0.1].map((solveRate, lambda) => ({
    lambda,
    solveRate,
    meanCost: solveRate / 20,
    budget: solveRate / 10 - 1e-6,
  }));
  writeStored(localDir, 'model', { id: 'first' });
  writeStored(localDir, 'calibration', { model: 'first', rows: 50, budget: 0.06, cap: 0.5, table });
}

/** A day before the other calls, one task is lowered and another reviewed. */
function writeGuardedTasks(localDir) {
  const at = START - DAY;
  const lowered = { kind: 'regrade', from: 'T3', by: 'person', tier: 'T1', reason: 'only a staging copy' };
  guardTask(localDir, { at, task: 'lowered', session: 'one', host: 'codex', tier: 'T3' }, [lowered]);
  guardTask(localDir, { at, task: 'reviewed', session: 'two' }, [
    { kind: 'spawn', work: 'review' },
    { kind: 'round', gate: 'review', verdict: 'pass', findings: severities() },
    { kind: 'waiver', reason: 'the release is tonight' },
  ]);
  appendLedger(localDir, 'gateway', [
    gatewayCall({ task: 'reviewed', at: at + 500, usd: 3, estimated: true }),
    gatewayCall({ task: 'reviewed', at: at + 1500, usd: 1 }),
  ]);
}

let busyData: object | undefined;

/** The data of a project with something for every section. It is gathered once. */
function busy() {
  if (busyData) return busyData;
  const { folder, path, edit } = project();
  writeFiles(folder, {
    ...TEAMS,
    ...archive(team(`${LONG_NAME}1`, 'T2', CLEAN), team(`${LONG_NAME}2`, 'T2', CLEAN)),
    '.agent-teams/again/team.json': JSON.stringify(
      team('settings-refactor', 'T2', CLEAN, { captainSessionId: 'other' }),
    ),
    '.tiergate/suites/legacy.yaml': 'description: Unused.\n',
  });
  edit(LEVELS, set('tiers.T3.confirm', false));
  writeCalls(folder, 1000);
  writeGuardedTasks(path('state/local'));
  writeRecovery(path('state/local'));
  busyData = tiergate(folder, ['report', '--json']).json;
  return busyData;
}

/** Twenty good days, and then ten good calls and forty like this one. */
function afterGoodDays(entry) {
  const tally = new HealthTally();
  for (let index = 0; index < 2010; index++) {
    const gear = index % 5 ? 'fast' : 'slow';
    tally.add(gatewayCall({ at: START + (Math.min(index, 2000) * DAY) / 100, gear }));
  }
  for (let index = 0; index < 40; index++) tally.add({ ...entry, at: START + 20 * DAY + index * 1000 });
  return { ...busy(), router: tally.result() };
}

/** Whether all of the element lies within the window, and within each box that would clip it. */
function isInView(locator) {
  return locator.evaluate(
    (element) =>
      new Promise((resolve) =>
        new IntersectionObserver(([seen]) => resolve(seen.intersectionRatio > 0.99)).observe(element),
      ),
  );
}

describe.skipIf(SKIPPED)('the page in Chromium', () => {
  const { show, open, watch } = sharedBrowser();

  test('the first time, it says what Tiergate is, whose policy this is, and what to do next', async () => {
    const { page } = await open(scratch());
    expect(await page.innerText('#intro')).toMatch(
      /guard for coding agents.*built-in policy.*tiergate replay.*tiergate init.*tiergate install/s,
    );
    const commands = {
      gates: 'audit --runs',
      runs: 'install',
      spend: 'install',
      router: 'serve',
      recovery: 'recovery evaluate',
    };
    for (const [id, command] of Object.entries(commands))
      expect(await page.innerText(`#${id}`)).toContain(`tiergate ${command}`);
    expect(await page.innerText('#verifier')).toMatch(/All \d+ checks passed/);
    expect(await page.locator('.domain:has(b:text-is("site")) .cell').allInnerTexts()).toEqual([
      'No review',
      'No review',
      '2 reviews, 1 repair',
      '3 reviews, 2 repairs, 3 requirements rounds',
    ]);
  });

  test('starts with the replay of past sessions and its caveats, and holds none of their text', async () => {
    const usage = { model: 'claude-opus-5-5', input: 1000, output: 1000, cacheRead: 0, cacheWrite: 0 };
    const calls = [{ tool: 'write', path: 'src/hidden.ts', added: 400 }];
    const turns = [
      { prompt: 'Refactor the hidden module', calls, usage },
      { prompt: 'What is this?', calls: [], usage: { ...usage, model: 'home-made' } },
    ];
    const { page, html } = await open(scratch({ 'past.jsonl': JSON.stringify({ turns }) }), '--sessions', 'past.jsonl');
    expect(await page.innerText('section')).toMatch(
      /50\.0\s*gates in 100 prompts.*As recorded\s+\$0\.024.*~\$.*high:.*costs more.*no price: home-made/s,
    );
    expect(html).not.toMatch(/hidden\.ts|hidden module/);
  });

  test('Try says what grade and plan say of a text, a path or a command, with the vocabulary of the team', async () => {
    const { folder, run, edit } = project();
    edit('orchestration/vocabulary/team.yaml', set('T3', { acts: ['frobnicate'] }));
    const { page } = await open(folder);
    for (const [field, option, value] of [
      ['#path', '--path', 'db/migrations/0042.sql'],
      ['#command', '--command', 'terraform destroy'],
      ['#command', '--command', 'ls'],
    ]) {
      await page.fill(field, value);
      const [reason, action] = (await run('grade', option, value)).stdout.trim().split('\n');
      expect(await page.innerText('#reason')).toBe(reason);
      if (action) {
        const [, rule, harm] = /^(\w+).*?: (.*)/.exec(action);
        expect(await page.innerText('#actions .badge')).toBe(rule);
        expect(await page.innerText('#actions')).toContain(harm);
      }
      await page.fill(field, '');
    }
    await page.fill('#path', '".env"');
    expect(await page.innerText('#reason')).toContain('matches ".env"');
    await page.fill('#path', '');
    for (const text of ['Frobnicate it', '😀 重構首頁，不要部署']) {
      await page.fill('#task', text);
      const { tier, tasks } = (await run('plan', text, '--json')).json;
      expect([await page.innerText('#tier'), await page.locator('.steps p').allInnerTexts()]).toEqual([
        tier,
        tasks.map(({ subject }) => subject),
      ]);
    }
    expect([await page.innerText('mark.negation'), await page.innerText('mark.negated')]).toEqual(['不要', '部署']);
  });

  test('Try paints the deciding words in their own tier, and keeps them in view and first in the list', async () => {
    const page = await show(busy());
    await page.fill('#task', 'Add a password reset feature');
    expect([await page.innerText('#tier'), await page.innerText('mark.T3.decides')]).toEqual([
      'T3',
      expect.stringContaining('password'),
    ]);
    const light = 'typo label colour tooltip padding margin font icon button title spacing wording comment'.split(' ');
    const brief = [...light, ...light].map((word) => `Fix the ${word}.\n`).join('');
    await page.fill('#task', `${brief}Then deploy it to production.\n${brief}`);
    await page.locator('.marked').scrollIntoViewIfNeeded();
    await expect.poll(() => isInView(page.locator('mark.decides'))).toBe(true);
    expect(await page.locator('.hits li').first().innerText()).toMatch(/^T3\s+(deploy|production).*decides the tier/s);
    await page.click('#language');
    expect(await page.innerText('#reason')).toMatch(/^T3：请求中说了“(deploy|production)/);
  });

  test('shows the policy, the records, the router and recovery', async () => {
    const page = await show(busy());
    expect(await page.innerText('#intro')).toMatch(/the policy in \.tiergate\/\.$/);
    expect(await page.innerText('#verifier')).toMatch(
      /failed confirmation .*\s+\.tiergate\/orchestration\/levels\.yaml:\d+\s+T3 does not ask a person to confirm/,
    );
    expect(await page.locator('.node.dead span').allInnerTexts()).toEqual(['legacy']);
    expect(await page.innerText('#gates')).toMatch(/Review\s+keep\s+2\s*catches.*possible under-grading/s);
    expect(await page.locator('#runs .name').first().innerText()).toBe('orders-migration');
    expect(await page.locator('#router .figure').allInnerTexts()).toEqual(['64.1%', '20.0%', '6.0%']);
    expect(await page.locator('#router .advice').allInnerTexts()).toEqual([
      expect.stringContaining('Above 5%'),
      expect.stringContaining('Above 10%'),
    ]);
    expect(await page.innerText(ROUTER_TILE)).toMatch(
      /Calls through the gateway\s+1,002\s+the first-choice model often fails/,
    );
    expect(await page.innerText('.models')).toMatch(/main\/small\s+cut off after faults/);
    expect(await page.locator('text.baseline').allTextContents()).toEqual(['cascade', 'always-reflect']);
    expect(await page.innerText('#recovery [role=alert]')).toMatch(/budget was refused.*tiergate in 1 of 2 splits/);
  });

  test("shows spend by tier, host and day, the gates' share, and each override with its reason", async () => {
    const page = await show(busy());
    const spend = await page.innerText('#spend');
    for (const row of [/T3\s+\$4\.00\s+0%\s+1M\s+200/, /All\s+\$11\.84\s+8%\s+~5M\s+1,002/]) expect(spend).toMatch(row);
    for (const label of ['T2', 'pi', '2026-08-31'])
      expect(spend).toMatch(new RegExp(`${label}\\s+\\$4\\.00\\s+25%\\s+~220\\s+2`));
    expect(await page.innerText('.overrides')).toMatch(
      /Gates waived: the release is tonight\s+pi · reviewed.*Lowered from T3 to T1: only a staging copy\s+codex/s,
    );
  });

  test('runs with long or equal names can be told apart, and filtered', async () => {
    const page = await show(busy());
    const names = () => page.locator('.runs .name').allInnerTexts();
    await page.getByRole('searchbox').fill('SETTINGS t2');
    expect((await names()).sort()).toEqual([
      'again',
      'archive/settings-refactor',
      'settings-refactor',
      'settings-refactor',
    ]);
    await page.getByRole('searchbox').fill('too heavy');
    expect(await names()).toEqual(['readme-typo']);
    await page.getByRole('searchbox').fill('checkout');
    const clipped = (all) => all.map((each) => each.scrollWidth - each.clientWidth);
    expect(await page.locator('.runs .name').evaluateAll(clipped)).toEqual([0, 0]);
  });

  const failed = (fields) => gatewayCall({ outcome: 'failed', ...fields });
  test.each([
    [
      'a refused key',
      failed({ model: undefined, degraded: true, skipped: [{ model: 'main/small', cause: 'bad-key' }] }),
      /main\/small: Its provider refused the key.*valid key/s,
    ],
    [
      'a misspelt model',
      failed({ outcome: 'rejected', faults: [{ model: 'main/smal', fault: 'rejected' }] }),
      /main\/smal: .*spelling/s,
    ],
    ['an unknown name', { kind: 'refusal', code: 'model_not_found' }, /does not have.*auto, fast or slow/s],
    ['a cause that was not recorded', failed({}), /No model answered.*log/s],
  ])('an outage after twenty good days shows, with its cause and remedy: %s', async (_name, entry, expected) => {
    const page = await show(afterGoodDays(entry));
    expect(await page.innerText(`${ROUTER_TILE}.bad`)).toMatch(/40 of the latest 5\d failed/);
    expect(await page.innerText('.troubles')).toMatch(expected);
    if (entry.kind !== 'call') return;
    expect(await page.innerText('#degradation')).toContain('far above target');
    expect(await page.innerText('#degradation')).not.toContain('on target');
  });

  test("the slider's command gives the slider's figures, and a retrained model has no slider", async () => {
    const folder = scratch({
      'first.jsonl': jsonl(syntheticRows(60)),
      'more.jsonl': jsonl(syntheticRows(120, { seed: 2 })),
    });
    const recovery = (...args) => tiergate(folder, ['recovery', ...args, '--json']).json;
    const showStored = () => show({ ...busy(), ...readRecoveryData(findWorkspace({ cwd: folder })) });
    const commandOn = (page) => page.locator('#recovery code').last().innerText();
    recovery('train', 'first.jsonl');
    recovery('calibrate', 'more.jsonl', '--budget', '0.05', '--cap', '0.08', '--single-step');
    const page = await showStored();
    await page.getByRole('slider').press('ArrowLeft');
    expect(await page.innerText('#recovery')).toContain('FILE stands for more.jsonl');
    const { chosen, cap, mode } = recovery(
      ...(await commandOn(page)).replace('FILE', 'more.jsonl').split(' ').slice(2),
    );
    expect([await page.innerText('#solved'), cap, mode]).toEqual([
      `${(chosen.solveRate * 100).toFixed(1)}%`,
      0.08,
      'single-step',
    ]);

    recovery('train', 'more.jsonl');
    const stale = await showStored();
    expect(await stale.getByRole('slider').count()).toBe(0);
    expect(await stale.innerText('#recovery')).toMatch(
      /trained again.*calibrate FILE --budget \S+ --cap 0\.08 --single-step/s,
    );
  });

  test('a damaged file is named, and costs only its own part', async () => {
    const stored = (kind) => `.tiergate/state/local/recovery/${kind}.json`;
    const folder = scratch({
      [stored('evaluation')]: '{"version": 1, "ki',
      [stored('calibration')]: '{"version":1,"kind":"calibration"}',
    });
    const { page, html } = await open(folder);
    expect(await page.locator('#recovery pre').allInnerTexts()).toEqual(
      ['evaluation', 'calibration'].map((kind) => expect.stringContaining(`${stored(kind)}: `)),
    );
    expect(html).not.toContain(folder);
    const partial = await show({ ...busy(), evaluation: { policies: {} } });
    expect(await partial.innerText('#recovery')).toContain('cannot be shown');
    expect(await partial.innerText('#runs')).toContain('orders-migration');
  });

  test('works by keyboard, in Chinese, in the dark and on a phone, and keeps the choices over a reload', async () => {
    const page = await show(busy(), { ...PHONE, colorScheme: 'dark', locale: 'zh-CN' });
    const look = () =>
      page.evaluate(() => {
        const root = document.documentElement;
        return [root.lang, getComputedStyle(root).backgroundColor, root.scrollWidth - innerWidth];
      });
    const hidden = () =>
      page
        .locator('.scroller:has(table)')
        .evaluateAll((all) =>
          all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
        );
    await expect.poll(look).toEqual(['zh-CN', 'rgb(18, 20, 23)', 0]);
    const claims = await page.locator('.claim').allTextContents();
    expect([claims.filter((claim) => !/\p{Script=Han}/u.test(claim)), await hidden()]).toEqual([[], []]);
    expect(claims.length).toBeGreaterThan(20);
    expect(await page.innerText('.tiers')).not.toMatch(/[a-z]/);

    await page.focus('nav a:last-child');
    for (const key of ['Tab', 'Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.reload();
    await expect.poll(look).toEqual(['en', 'rgb(247, 247, 245)', 0]);
    expect([await page.innerText('#try-title'), await hidden()]).toEqual(['Try a task', []]);

    const cell = page.getByRole('button', { name: /^site T3/ });
    await cell.evaluate((element) => element.scrollIntoView({ block: 'end' }));
    await cell.press('Enter');
    await expect.poll(() => isInView(page.locator('.working'))).toBe(true);
    expect(await page.locator('.working .least').allInnerTexts()).toEqual([
      "tier's cap 3",
      "tier's cap 2",
      "host's default 1",
      "tier's cap 3",
    ]);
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
    appendLedger(path('state/local'), 'gateway', [failed({ faults: [{ model: MARKUP, fault: 'constructor' }] })]);
    guardTask(path('state/local'), {}, [{ kind: 'waiver', reason: MARKUP }]);
    const { page } = await open(folder);
    await page.fill('#task', `refactor ${MARKUP}`);
    for (const part of ['.marked', '.steps', '#gates', '.runs', '.overrides', '.troubles', '.models'])
      expect(await page.textContent(part)).toContain(MARKUP);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('serve shows it live behind its token, with its own models, a resting model, and a frozen or stopped gateway', async () => {
    const mock = await mockProvider();
    const token = 'a-token-made-up-for-this-test';
    const { url, post, child, exited } = await serveProcess(modelsFor(mock), { TIERGATE_TOKEN: token });
    expect((await fetch(url)).status).toBe(401);
    const { page, next } = await watch(url, { httpCredentials: { username: '', password: token } });
    expect(await page.innerText('#router')).toMatch(/No call has come yet.*main\/small\s+ready/s);
    await page.fill('#task', 'still typing');
    expect(await page.innerText('.steps')).toContain('fast model small');

    mock.script('small', { status: 429, headers: { 'retry-after': '600' } });
    await post('Fix the typo', { headers: { authorization: `Bearer ${token}` } });
    await next('#router', /main\/small: .*limiting the rate.*main\/small\s+rate-limited\s+resting until/s);
    expect(await page.innerText(`${ROUTER_TILE}.bad`)).toContain('1 model unavailable');
    expect(await page.inputValue('#task')).toBe('still typing');
    expect(await page.content()).not.toContain(token);

    child.kill('SIGSTOP');
    await next('#router', /not answering.*main\/small\s+unknown/s);
    await page.locator('#recovery').scrollIntoViewIfNeeded();
    await next('#state', 'gateway down');
    expect(await isInView(page.locator('#state'))).toBe(true);
    child.kill('SIGCONT');
    await next('#state', 'live');
    child.kill();
    await exited;
    await next(ROUTER_TILE, 'gateway down');
  });

  test('serve names a typo in the policy, with or without earlier data, and a key that is missing', async () => {
    const { url, cwd, post } = await serveProcess(modelsFor(await mockProvider()), { MAIN_KEY: '' });
    await post();
    const typo = { [`.tiergate/${LEVELS}`]: 'tiers: [' };
    writeFiles(cwd, typo);
    const { page, next } = await watch(url);
    expect(await page.innerText('main')).toMatch(/\.tiergate\/orchestration\/levels\.yaml:\d+/);

    rmSync(join(cwd, '.tiergate/orchestration'), { recursive: true });
    await next('main', /No provider's key is set.*Set MAIN_KEY.*1 of 1 failed.*main\/small\s+no key/s);
    writeFiles(cwd, typo);
    await next('#state', 'out of date');
    await page.reload();
    expect(await page.innerText('main')).toMatch(/levels\.yaml:\d+.*Router health/s);
  });
});
