import { SEVERITIES, type Severity } from '../tiers.js';
import type { Verdict } from './ledger-entries.js';

const MOST_FINDINGS = 50;
const LONGEST_FINDING = 300;

export interface Finding {
  severity: Severity;
  text: string;
}

/** With no `verdict`, the reviewer gave none, which is not a pass. */
export interface Report {
  verdict?: Verdict;
  findings: Finding[];
}

export const REPORT_FORMAT = [
  'End your report with one line for each open finding, then the verdict, in exactly this form:',
  '- [low|medium|high|blocker] file:line: the problem, and the required fix',
  'VERDICT: pass|needs_revision|reject',
].join('\n');

export interface ReviewRequest {
  /** The standing instructions of the reviewer's role. */
  rolePrompt: string;
  task: string;
  paths?: readonly string[];
  diff?: string;
  /** What the round before left open. */
  earlier?: readonly Finding[];
}

export function formatFindings(findings: readonly Finding[]): string {
  return findings.map(({ severity, text }) => `- [${severity}] ${text}`).join('\n');
}

/** The whole prompt of a reviewer or verifier that runs as a process of its own. `parseReport` reads its answer. */
export function reviewPrompt({ rolePrompt, task, paths = [], diff, earlier = [] }: ReviewRequest): string {
  return [
    rolePrompt.trim(),
    `The request:\n<request>\n${task}\n</request>`,
    paths.length > 0 && `Files written:\n${paths.join('\n')}`,
    diff
      ? `The change:\n<diff>\n${diff}\n</diff>`
      : 'Find the change with git status and git diff, and read the files.',
    earlier.length > 0 && `The last round left these open:\n${formatFindings(earlier)}`,
    REPORT_FORMAT,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const VERDICT_WORDS: [Verdict, RegExp][] = [
  [
    'needs_revision',
    /^(?:needs?[ _-]|request(?:ed)?[ _-]changes|changes[ _-]requested|fail|not? |不通过|未通过|需要?修)/,
  ],
  ['reject', /^(?:reject|拒绝|驳回)/],
  ['pass', /^(?:(?:pass(?:ed)?|approved?|lgtm)\b(?!\s*[|/?])|通过)/],
];
const SEVERITY_WORDS: Record<string, Severity> = {
  critical: 'blocker',
  major: 'high',
  minor: 'low',
  阻断: 'blocker',
  严重: 'blocker',
  高: 'high',
  中: 'medium',
  低: 'low',
};
const SEVERITY = [...SEVERITIES, ...Object.keys(SEVERITY_WORDS)].join('|');
const FINDING = new RegExp(`^(?:\\d+[.)] *)?(?:[[(【](${SEVERITY})[\\])】]:?|(${SEVERITY}) *:) *(.+)`, 'i');

/** The last line that says "verdict:" counts. With none, a report may end in a bare word such as "LGTM". */
function verdictIn(lines: string[]): Verdict | undefined {
  const text = lines.filter(Boolean).join('\n').toLowerCase();
  const stated = [
    ...text.matchAll(/(?:^|[.!。] ?)(?:final |overall )?(?:verdict|结论|結論) ?[:\n][^\p{L}]{0,9}(.+)/gmu),
  ];
  const said = stated.at(-1)?.[1] ?? /(?:^|[.!。] ?|\n)(lgtm|approved|pass)[.!]?$/.exec(text)?.[1];
  return VERDICT_WORDS.find(([, words]) => words.test(said ?? ''))?.[0];
}

function findingIn(line: string): Finding[] {
  const [, bracketed, labelled, text = ''] = FINDING.exec(line) ?? [];
  const word = (bracketed ?? labelled)?.toLowerCase();
  if (!word || /^(?:none|0|n\/a|无)[.。]?$/i.test(text)) return [];
  return [{ severity: SEVERITY_WORDS[word] ?? (word as Severity), text }];
}

/** A pass beside a high or blocker finding is no pass. The worst findings come first. */
export function toReport(verdict: Verdict | undefined, all: readonly Finding[]): Report {
  const findings = all
    .toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity))
    .slice(0, MOST_FINDINGS)
    .map(({ severity, text }) => ({ severity, text: text.slice(0, LONGEST_FINDING) }));
  const severe = findings.some(({ severity }) => severity === 'high' || severity === 'blocker');
  return { verdict: verdict === 'pass' && severe ? 'needs_revision' : verdict, findings };
}

/** Reads a report in `REPORT_FORMAT`, through any Markdown dressing. */
export function parseReport(text: string): Report {
  const lines = text
    .normalize('NFKC')
    .split('\n')
    .map((line) =>
      line
        .replace(/\*\*|`/g, '')
        .replace(/^[\s#*•-]+/, '')
        .trim(),
    );
  return toReport(verdictIn(lines), lines.flatMap(findingIn));
}
