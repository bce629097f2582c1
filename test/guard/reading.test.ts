import { expect, test } from 'vitest';
import { parseReport, REPORT_FORMAT } from '../../src/gates/report.js';
import { isFollowUp, isMachineTurn } from '../../src/guard/wording.js';
import { asksForReview, workNamedBy } from '../../src/guard/work-names.js';

test.each([
  ['VERDICT: pass', 'pass'],
  ['## **Verdict:** `PASS`\r\n', 'pass'],
  ['结论：通过', 'pass'],
  ['No issues.\n\nLGTM!', 'pass'],
  ['Verdict: ✅ Approved', 'pass'],
  ['No findings. Verdict: pass.', 'pass'],
  ['## Verdict\n\nPass', 'pass'],
  ['- [low] a.js:1: a name\nHigh: none\nVERDICT: pass', 'pass'],
  ['- [high] a.js:1: data loss\nVERDICT: pass', 'needs_revision'],
  ['1. **Critical:** injection\nVERDICT: pass', 'needs_revision'],
  ['VERDICT: pass\nOn a second look:\nVERDICT: needs revision', 'needs_revision'],
  ['VERDICT: needs_revision\nThe test output:\nPASS', 'needs_revision'],
  ['结论：不通过', 'needs_revision'],
  ['Verdict: not approved', 'needs_revision'],
  ['结论：通过不了', 'needs_revision'],
  ['结论：通过，但需先修复第 3 行', 'needs_revision'],
  ['结论：通过，无需修改', 'pass'],
  ['结论：通过率 50%', undefined],
  ['VERDICT: approve after fixes', 'needs_revision'],
  ['Verdict: PASS (once the migration is reverted)', 'needs_revision'],
  ['Verdict: approved with required changes', 'needs_revision'],
  ['Verdict: approved with minor nits', 'pass'],
  ['Verdict: pass, no changes required', 'pass'],
  ['| # | Severity | Problem |\n|---|---|---|\n| 1 | 🔴 **High** | a.js:1 leaks |\nVERDICT: pass', 'needs_revision'],
  ['| 高 | 丢数据 |\n结论：通过', 'needs_revision'],
  ['| Severity | Count |\n|-|-|\n| High | 0 |\n| Low | 2 |\nVERDICT: pass', 'pass'],
  ['| Severity | Problem | Confidence |\n|-|-|-|\n| low | a name | high |\nVERDICT: pass', 'pass'],
  ['| High | a.js:1 leaks | ✅ Fixed |\nVERDICT: pass', 'pass'],
  ['### High:\n- a.js:1 leaks\nVERDICT: pass', 'needs_revision'],
  ['a.js leaks\nSeverity: High\n\nVERDICT: pass', 'needs_revision'],
  ['[P1] a.js:1 leaks\nVERDICT: pass', 'needs_revision'],
  ['VERDICT: reject', 'reject'],
  ['The tests pass.', undefined],
  ['go test printed:\nPASS\nI could not finish the review.', undefined],
  [REPORT_FORMAT, undefined],
])('the verdict of %j is %s', (text, verdict) => {
  expect(parseReport(text).verdict).toBe(verdict);
});

test('findings come worst first, and a flood cannot hide a blocker', () => {
  const { findings } = parseReport(`${'- [low] a\n'.repeat(500)}【严重】b.js:2: 丢数据`);
  expect([findings.length, findings[0]]).toEqual([50, { severity: 'blocker', text: 'b.js:2: 丢数据' }]);
});

test.each([
  [
    isFollowUp,
    [
      'continue',
      'OK.',
      'go ahead, but keep the old name',
      'yes please',
      '2',
      'option b',
      '繼續',
      '好的，继续吧',
      '可以',
      '改吧',
      'ｙｅｓ',
      '',
    ],
    [
      'fix the typo',
      'ok now rename the button',
      '改一下标题',
      'continuous integration is red',
      'resume.pdf has a typo',
    ],
  ],
  [
    isMachineTurn,
    [
      '<task-notification>done</task-notification>',
      '<hook_prompt id="1">go on',
      'Tiergate: review',
      '<INSTRUCTIONS>\nTiergate: review',
    ],
    ['<div> is not closed', 'hello'],
  ],
  [
    asksForReview,
    ['review my diff', '改完帮我审查一下', 'fix it and double-check', 'get a second opinion'],
    [
      'fix the typo, no review needed',
      '不用审查',
      'fix the review page title',
      'fix a typo in review.md',
      'show a preview',
    ],
  ],
])('%o', (holds, yes, no) => {
  expect([yes.filter((text) => !holds(text)), no.filter(holds)]).toEqual([[], []]);
});

test.each([
  [
    'review',
    [
      'code-reviewer',
      'pr-toolkit:code-reviewer',
      'Review the diff',
      'Independent security review',
      'review-round-2',
      'review_cart',
      '代码审查',
      '独立评审改动',
    ],
  ],
  ['verification', ['Verify the fix', 'verifier', '验收测试']],
  ['research', ['Explore', 'explorer']],
  [
    undefined,
    [
      'Fix review findings',
      'Style the review page',
      'Review page layout',
      'general-purpose',
      '验证码组件',
      '修复评审问题',
    ],
  ],
])('labels that name %s', (work, labels) => {
  expect(labels.filter((label) => workNamedBy(label) !== work)).toEqual([]);
});
