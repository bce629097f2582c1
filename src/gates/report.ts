import { SEVERITIES, type Severity } from '../tiers.js';

export const VERDICTS = ['pass', 'needs_revision', 'reject'] as const;
export type Verdict = (typeof VERDICTS)[number];

const MOST_FINDINGS = 50;
const LONGEST_FINDING = 300;

export interface GateFinding {
  severity: Severity;
  text: string;
}

/** With no `verdict`, the reviewer gave none, which is not a pass. */
export interface Report {
  verdict?: Verdict;
  findings: GateFinding[];
  /** The member says that the work is T3. */
  raises?: true;
}

export const REPORT_FORMAT = [
  'If the change reaches access, money, stored data or production, add the line "TIER: T3".',
  'End your report with one line for each open finding, then the verdict, in exactly this form:',
  '- [low|medium|high|blocker] file:line: the problem, and the required fix',
  'VERDICT: pass|needs_revision|reject',
].join('\n');

export function formatFindings(findings: readonly GateFinding[]): string {
  return findings.map(({ severity, text }) => `- [${severity}] ${text}`).join('\n');
}

const FAILS =
  /^(?:needs?[ _-]|request(?:ed)?[ _-]changes|changes[ _-]re|fail|not? |conditional|不通过|未通过|不予|不能|需要?修|有条件)/;
const REJECTS = /^(?:reject|拒绝|驳回)/;
const PASSES = /^(?:(?:pass(?:ed)?|approved?|lgtm)\b|(?:审查|评审|验证)?通[过過](?:了|审查|评审|验证)?)(.*)/;
const NOTHING_NEEDED =
  /\b(?:no|nothing|without)\b[^,.;]*|\bnon-\w+|(?:无需?|没有|未发现|不需要|不影响|不阻塞)[^,。;]*/g;
const CONDITION =
  /\b(?:after|once|if|when|until|unless|pending|provided|assuming|subject to|condition\w*|but|however|except|not|must|required|before|first|with (?:\w+ )?(?:changes|fixes|reservations|caveats))\b|不|先|[后後]|前提|[条條]件|但|[需须須]/;

/** A pass counts only when nothing that follows it takes it back or sets a condition. */
function verdictOf(said: string): Verdict | undefined {
  if (FAILS.test(said)) return 'needs_revision';
  if (REJECTS.test(said)) return 'reject';
  const rest = PASSES.exec(said)?.[1];
  if (rest === undefined || /^\s*[|/?]/.test(rest)) return undefined;
  if (CONDITION.test(rest.replace(NOTHING_NEEDED, ''))) return 'needs_revision';
  return /^\s*(?!with)[a-z\u4e00-\u9fff]/.test(rest) ? undefined : 'pass';
}

const SEVERITY_WORDS: Record<string, Severity> = {
  critical: 'blocker',
  major: 'high',
  'must fix': 'high',
  minor: 'low',
  p0: 'blocker',
  p1: 'high',
  高危: 'high',
  阻断: 'blocker',
  严重: 'blocker',
  高: 'high',
  中: 'medium',
  低: 'low',
};
const SEVERITY = [...SEVERITIES, ...Object.keys(SEVERITY_WORDS)].join('|');
const LEVEL = `(${SEVERITY})(?:[ -]severity|[ -]priority)?(?: issues?| findings?|问题)?`;
const FINDING = new RegExp(
  `^(?:\\d+[.)] *)?(?:[[(【]${LEVEL}[\\])】]:?|${LEVEL}(?: *[:—–]| -)|(?:severity|严重程度|严重性): *${LEVEL}(?![a-z])|${LEVEL}$)[ ,]*(.*)`,
  'i',
);
const ONLY_LEVEL = new RegExp(`^\\[?${LEVEL}\\]?$`, 'i');
/** A severity in brackets further on in a line. */
const MARKED = new RegExp(`[[(【]${LEVEL}[\\])】]`, 'i');
const NO_FINDING =
  /^(?:(?:none(?: found| identified| open| remaining)?|0(?:[,;].*)?)|no (?:\w+ )?(?:issues?|findings?|problems?)\b.*|n\/a|-|无|未发现.*|fixed|resolved|已修复|已解决)[.。]?$|\((?:fixed|resolved|已修复|已解决)\)[.。]?$/i;
/** A line after the verdict that makes it wait for something. */
const AFTERTHOUGHT =
  /^(?:but|however|provided|only after)\b.*\b(?:before|first|must)\b|^(?:但|不过|前提).*(?:先|必须|之前)/m;

/** The last line that says "verdict:" counts. With none, a report may end in a bare word such as "LGTM". */
function verdictIn(lines: string[]): Verdict | undefined {
  const text = lines.filter(Boolean).join('\n').toLowerCase();
  const stated = [
    ...text.matchAll(/(?:^|[.!。] ?)(?:final |overall )?(?:verdict|结论|結論) ?[:\n][^\p{L}]{0,9}(.+)/gmu),
  ];
  const said = stated.at(-1)?.[1] ?? /(?:^|[.!。] ?|\n)(lgtm|approved|pass)[.!]?$/.exec(text)?.[1];
  const verdict = verdictOf(said ?? '');
  return verdict === 'pass' && AFTERTHOUGHT.test(text.slice(stated.at(-1)?.index ?? text.length))
    ? 'needs_revision'
    : verdict;
}

function finding(level: string | undefined, texts: string[]): GateFinding[] {
  const word = level?.toLowerCase();
  if (!word || texts.some((text) => NO_FINDING.test(text))) return [];
  return [{ severity: SEVERITY_WORDS[word] ?? (word as Severity), text: texts.join(': ') }];
}

function cellsOf(row: string): string[] {
  return row.split('|').map((cell) => cell.trim());
}

/** In a table, a cell that holds only a severity marks a finding, unless it gives the reviewer's confidence. */
function findingInRow(row: string, header: string): GateFinding[] {
  const [cells, titles] = [cellsOf(row), cellsOf(header)];
  const isLevel = (cell: string, index: number): boolean =>
    ONLY_LEVEL.test(cell) && !/confidence|置信/i.test(`${titles[index]} ${cells[index - 1]}`);
  const level = row === header ? undefined : cells.find(isLevel);
  const texts = cells.filter((cell) => cell !== level && !/^(?:[1-9]\d*|-)?$/.test(cell));
  return finding(level && ONLY_LEVEL.exec(level)?.[1], texts);
}

function findingsIn(lines: string[]): GateFinding[] {
  let header: string | undefined;
  return lines.flatMap((line, index) => {
    if (!line.includes('|')) header = undefined;
    else if (/^[|: -]+$/.test(lines[index + 1] ?? '')) header = line;
    const [, bracketed, labelled, named, heading, text = ''] = FINDING.exec(line) ?? [];
    // A heading such as "High:" is about the line below it.
    const below = lines.slice(index + 1, index + 3).find(Boolean) ?? '';
    const isEmpty = !below || /^(?:verdict|结论)/i.test(below) || ONLY_LEVEL.test(below);
    const level = bracketed ?? labelled ?? named ?? heading;
    const marked = /confidence|置信/i.test(line) ? undefined : MARKED.exec(line)?.[1];
    const listed = level ? finding(level, [text || (isEmpty ? (named ?? 'none') : below)]) : finding(marked, [line]);
    return listed.length === 0 && line.includes('|') ? findingInRow(line, header ?? '') : listed;
  });
}

/** A pass beside a high or blocker finding is no pass. The worst findings come first. */
export function toReport(verdict: Verdict | undefined, all: readonly GateFinding[]): Report {
  const findings = all
    .toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity))
    .slice(0, MOST_FINDINGS)
    .map(({ severity, text }) => ({ severity, text: text.slice(0, LONGEST_FINDING) }));
  const severe = findings.some(({ severity }) => severity === 'high' || severity === 'blocker');
  return { verdict: verdict === 'pass' && severe ? 'needs_revision' : verdict, findings };
}

/** The reports of reviewers that worked side by side, as one. It passes only if each of them does. */
export function joinReports(reports: readonly Report[]): Report {
  const worst = (['reject', 'needs_revision', undefined] as const).filter((each) =>
    reports.some(({ verdict }) => verdict === each),
  );
  const joined = toReport(
    worst.length > 0 ? worst[0] : 'pass',
    reports.flatMap(({ findings }) => findings),
  );
  return reports.some(({ raises }) => raises) ? { ...joined, raises: true } : joined;
}

/** Reads a report in `REPORT_FORMAT`, through any Markdown dressing. */
export function parseReport(text: string): Report {
  const lines = text
    .normalize('NFKC')
    .split('\n')
    .map((line) =>
      line
        .replace(/\*\*|`|[\u2600-\u27bf]|\ufe0f|\ud83d[\udc00-\udfff]/g, '')
        .replace(/^[\s#*•-]+/, '')
        .trim(),
    );
  const raises = lines.some((line) => /^(?:tier|级别) ?: ?t3\b/i.test(line));
  return { ...toReport(verdictIn(lines), findingsIn(lines)), ...(raises && { raises }) };
}
