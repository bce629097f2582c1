import { isGate } from '../planning/steps.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate } from '../tiers.js';
import { opening, plain } from './wording.js';

const REVIEW = '(?:review|audit|double[- ]check|second opinion|verif(?:y|ier|ication)|critique)';
const REVIEW_ONLY_ZH = '(?:审查|審查|评审|評審|审核|審核|复审|複審|复核|複核|审阅|審閱|审计|審計|走查)';
const REVIEW_ZH = `(?:${REVIEW_ONLY_ZH}|验收|驗收)`;
const ASKS_FOR_REVIEW = new RegExp(`\\b${REVIEW}(?:s|er|ers|ed)?\\b|${REVIEW_ZH}`);
const NOT_A_REQUEST = new RegExp(
  [
    `\\b(?:no|not|don'?t|without|skip|never)\\b[^,.;\\n]{0,24}?${REVIEW}`,
    `(?:不用|不要|无需|無需|不需要|不必|别|別|跳过|跳過|免)[^,。;\\n]{0,6}?(?:${REVIEW}|${REVIEW_ZH})`,
    `${REVIEW}s?(?:[ _-](?:comments?|feedback|findings?|page|form|button|logs?|table|component)\\b|[./][a-z])`,
    `${REVIEW_ZH}(?:意见|意見|页|頁|按钮|按鈕|日志|日誌|状态|狀態)`,
  ].join('|'),
  'g',
);

/** A slash command or a skill. What it does is the user's own choice, reviews included. */
const WORKFLOW = /^(?:[/$][a-z][\w:-]*(?:\s|$)|<(?:skill|command-(?:name|message))\b)/;

export function asksForReview(text: string): boolean {
  const typed = plain(text);
  if (WORKFLOW.test(typed)) return true;
  return ASKS_FOR_REVIEW.test(typed) && ASKS_FOR_REVIEW.test(typed.replace(NOT_A_REQUEST, ' '));
}

const MENDS =
  /^(?:fix|address|apply|resolve|implement|add|write|update|build|create|refactor|migrate|remove|rename|install|pin|修|重构|实现|實現|处理|處理|根据|按|添加|新增)/;
const QUALIFIERS =
  '(?:(?:do|run|perform|please|you are|an?|the|independent(?:ly)?|final|second|full|code|security|spec) )*';

/** A gate's name opens a title ("Review the diff") or closes it ("code-reviewer", 代码审查). */
function naming(english: string, first: string, last: string): RegExp {
  const opens = `^(?:${QUALIFIERS}${english}\\b|(?:请|独立|獨立|再次|代码|安全){0,3}${first})`;
  return new RegExp(`${opens}|(?:\\b${english}|${last})(?: agent| round)? ?\\d*$`);
}

const GATE_WORDS: [WorkKind, RegExp][] = [
  [
    'review',
    naming('(?:(?:re )?review(?:er)?|audit(?:or)?|critic|critique)', REVIEW_ONLY_ZH, `${REVIEW_ONLY_ZH}[员員]?`),
  ],
  [
    'verification',
    naming('(?:(?:re )?verif(?:y|ier|ication)|qa)', '(?:验证|驗證|验收|驗收)(?![码碼器])', '(?:验收|驗收|验证员)'),
  ],
  ['requirements', naming('(?:freeze (?:the )?)?requirements', '(?:需求(?:冻结|凍結)|冻结需求)', '需求(?:冻结|凍結)')],
];

const EXPLORES =
  /^(?:explor|research|find|search|investigat|analy[sz]|locate|read\b|look|map\b|trace|survey|study|understand|plan\b|探索|调研|調研|调查|查找|搜索|分析)|\b(?:explorer?|researcher|analy[sz]er|locator|finder|scout|planner)$/;

/** The kind of work that an agent's type or title names. "Fix the review's findings" is not a review. */
export function workNamedBy(label: string): WorkKind | undefined {
  const words = opening(label).replace(NOT_A_REQUEST, '~').replace(/[_:-]/g, ' ');
  if (EXPLORES.test(words)) return 'research';
  return MENDS.test(words) ? undefined : GATE_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** The gate that a team's task is: by its kind or, as many reviews are filed as plain work, by its subject. */
export function gateOfTask({ kind, subject }: { kind?: unknown; subject?: unknown }): Gate | undefined {
  const work = !kind || kind === 'work' ? workNamedBy(String(subject ?? '')) : String(kind);
  return work !== undefined && isGate(work) ? work : undefined;
}
