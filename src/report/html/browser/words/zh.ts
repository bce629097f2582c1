import { decidingHit } from '../../../../grading/deciding-hit.js';
import { quote } from '../../../../grading/explain.js';
import type { Basis, Grade } from '../../../../grading/task.js';
import { count } from '../format.js';
import type { Words } from './en.js';
import { ZH_GATEWAY } from './zh-gateway.js';
import { ZH_RECORDS } from './zh-records.js';

/** The page grades only requests, so it has no words for how finished work settles. */
function reason(grade: Grade): string {
  const hit = decidingHit(grade);
  const [said, rule, negation, beside] = [hit, { text: hit?.rule }, hit?.negatedBy, hit?.mentionedIn].map(
    (span) => `“${quote(span?.text ?? '').slice(1, -1)}”`,
  );
  const lowering = hit?.negatedBy
    ? `${said}（${hit.tier}）被${negation}否定`
    : `${said}（${hit?.tier}）只是随${beside}提及`;
  const reasons: Partial<Record<Basis, string>> = {
    default: '未命中关键词，按默认级别处理',
    'read-only': '只是提问，没有要求改动',
    keyword: `请求中说了${said}`,
    mention: `${lowering}，因此低算一级`,
    cap: `${lowering}，但最多只降一级`,
    'all-negated': `${lowering}，但请求没有提到别的工作，因此仍然算数`,
    explicit: `请求用${said}指定了级别`,
    path: `要写入${said}，匹配${rule}`,
    command: `要执行${said}，匹配${rule}`,
  };
  return `${grade.tier}：${reasons[grade.basis]}`;
}

export const ZH: Words = {
  locale: 'zh-CN',
  comma: '、',
  colon: '：',
  light: '浅色',
  dark: '深色',
  live: '实时',
  cutOff: '网关无响应',
  outOfDate: '未能更新',
  unreadable: '修正以下问题后，本页才能更新：',
  goesOn: '网关仍按启动时的策略继续运行。',
  undrawn: '有一条记录已损坏，本节无法显示。',
  since: (date) => `记录始于 ${date}`,
  more: (n) => `再显示 ${n} 条`,
  fewer: '收起',
  gear: { fast: '快档模型', slow: '慢档模型' },
  noGates: '无需评审',
  rounds: {
    ofWork: ({ codeMaxRounds, maxRepairAttempts }) => `评审 ${codeMaxRounds} 轮、修复 ${maxRepairAttempts} 次`,
    ofRequirements: ({ requirementsMaxRounds }) => `需求确认 ${requirementsMaxRounds} 轮`,
  },
  tierWork: {
    'changes nothing': '不改动任何内容',
    'small and local': '局部的小改动',
    'a feature or a refactor': '新功能或重构',
    'production, data, protocol, core or security': '涉及生产、数据、协议、核心或安全',
  },
  intro: {
    what: 'Tiergate 是编程智能体的守卫。它按风险给每个任务定级，再由级别决定用哪个模型、过哪些关卡（即由另一个智能体做的检查）。它还会拦下有害的命令。',
    builtIn: '本项目还没有自己的策略，本页显示的是内置策略。',
    own: (folder) => `本页显示的是 ${folder}/ 中的策略。`,
    next: '接下来做什么',
    replay: '看看它在你以往的会话里会怎么做。',
    init: '生成一份可以编辑的策略。',
    install: '在你的智能体中启用守卫。可用的宿主见 tiergate install --help。',
  },
  kind: { research: '调研', work: '实施', requirements: '需求冻结', verification: '验证', review: '评审' },
  severity: { low: '低', medium: '中', high: '高', blocker: '阻断' },
  sections: {
    replay: {
      link: '回放',
      title: '用这套策略回放以往的会话',
      lede: '假设每次询问都得到确认、每道关卡都通过，守卫会询问、拒绝和送审多少次。',
    },
    try: {
      link: '试一试',
      title: '试一个任务',
      lede: '输入请求、文件或命令，查看 tiergate grade 的结果。不会执行任何命令，输入的内容也不会离开本页。',
    },
    policy: {
      link: '策略',
      title: '策略是否可靠，允许评审几轮',
      lede: '领域指一类工作。每个领域都限定了评审和返工的次数。',
    },
    graph: {
      link: '引用',
      title: '各领域用到了什么',
      lede: '每个领域选用一套流程（步骤的顺序）和若干角色（智能体）。能力套件是角色可用的一组工具。',
    },
    gates: {
      link: '关卡',
      title: '各关卡拦下了什么',
      lede: '发现过问题或退回过工作的关卡才值得保留。自己给自己通过不算数。',
    },
    runs: { link: '运行', title: '计划与实际', lede: '一次运行就是一个有记录的任务，这里把它与所在级别的上限对照。' },
    spend: { link: '花费', title: '实际花了多少', lede: '已接入守卫的智能体和网关的真实模型调用。' },
    router: {
      link: '路由',
      title: '路由健康度',
      lede: '网关是可选的。它把每次调用发给快档或慢档模型，失败时改用其他模型。',
    },
    recovery: {
      link: '恢复',
      title: '失败后的恢复',
      lede: 'tiergate run 未通过检查时，会选最省钱的办法重试。这里是它的效果。',
    },
  },
  overview: {
    titles: { verifier: '通过的策略检查', runs: '运行次数', spend: '花费', router: '经过网关的调用' },
    holds: '策略没有问题',
    broken: '策略未通过检查',
    dead: (n) => `没有问题，但有 ${n} 项配置未使用`,
    onGates: (share) => `其中 ${share} 用于关卡`,
    noKey: '没有设置密钥',
    failing: (failed, calls) => `最近 ${count(calls)} 次中有 ${count(failed)} 次失败`,
    noData: '尚无记录',
    unreviewed: (n) => `${count(n)} 次 T3 未经评审`,
    onPlan: '没有过轻或过重的运行',
    fits: (n, fit) => `${count(n)} 次${fit}`,
    unavailable: (n) => `${n} 个模型不可用`,
    degrading: '首选模型频繁失败',
    bands: (n) => (n > 0 ? `${n} 项指标越界` : '没有指标越界'),
    skipped: (n) => `有 ${n} 条记录无法读取，运行 tiergate runs 可逐条查看。`,
  },
  tryTask: {
    fields: { text: '请求', path: '要写入的文件', command: '要执行的命令' },
    firstExample: '重构设置页面，不要动数据库',
    examples: [
      { text: '改个错别字' },
      { text: '部署上线' },
      { path: 'db/migrations/0042.sql' },
      { command: 'terraform destroy' },
    ],
    anyDomain: '自动选择领域',
    blank: '输入请求、文件或命令，查看它的级别。',
    tooLong: (n) => `此处最多 ${count(n)} 个字符，更长的任务请用 tiergate grade。`,
    reason,
    decides: '决定了级别；',
    negatedBy: (phrase) => `被“${phrase}”否定`,
    mentionedIn: (phrase) => `只是随“${phrase}”提及`,
    foundIn: (pack) => `来自词表“${pack}”`,
    matches: (rule) => `匹配“${rule}”`,
    rules: {
      pass: '没有适用的操作规则，直接执行。',
      save: '先为将被丢弃的内容留一份副本，再执行。',
      ship: '关卡全部通过后才能执行。',
      ask: '先由人确认。',
      deny: '绝不执行。',
    },
    thenAsks: '之后还须由人确认。',
    textAlone: '本页只看命令本身。守卫和 tiergate grade 还会查看你的脚本和当前分支。',
    plan: (tier, domain) => `${tier} 的计划（领域：${domain}）`,
    rounds: (rounds) => `最多${rounds}。`,
    noReview: '不安排评审。',
    confirm: '第一次实际改动前须由人确认。',
    settles: '这只是预估：完成后的工作所需的评审可能更少，也可能更多。',
  },
  matrix: {
    domain: '各领域的轮数上限',
    hint: '带边框的是该领域的常用级别。选中带数字的一格，可查看数字的由来。',
    least: (domain, tier) => `${domain} 在 ${tier} 的每个数字，都取三者中的最小值：`,
    term: { cap: '级别上限', declared: '领域声明', 'host-default': '宿主默认', baseline: '记录的基线' },
    field: {
      requirementsMinRounds: '需求确认最少轮数',
      requirementsMaxRounds: '需求确认最多轮数',
      codeMaxRounds: '评审最多轮数',
      maxRepairAttempts: '最多修复次数',
    },
  },
  verifier: {
    summary: (all, failed) => (failed > 0 ? `${all} 项检查中有 ${failed} 项未通过` : `${all} 项检查全部通过`),
    others: (n, all) => (all ? '查看各项检查' : `查看其余 ${n} 项`),
    status: { passed: '通过', failed: '未通过', skipped: '跳过' },
    claims: {
      references: '所有引用都能解析，且没有循环',
      'baseline-adopted': '每个领域都有基线，轮数不得超过它',
      'baseline-recorded': '基线的新增或调高都记录了理由',
      coverage: '每个领域在每个级别都有轮数',
      'min-rule': '每个字段取各项的最小值，不会重于基线',
      'valid-rounds': '每个字段都是不小于 1 的整数，且最少轮数不超过最多轮数',
      floors: '没有字段低于所在级别的下限',
      'light-tiers': 'T0 和 T1 的计划不含质量任务',
      confirmation: '有且只有 T3 需要人工确认和需求冻结',
      'heavy-tiers': 'T2 有评审；T3 另有验证，且使用慢档',
      'gates-staffed': '每个关卡都有任务且顺序正确，团队人数不超限',
      independence: '评审者和验证者不是作者，也不能编辑',
      monotonic: '级别升高时没有任何一项变轻',
      fresh: '生成的文件与当前策略一致',
      'default-tier': '没有命中关键词的请求为 T1',
      'grader-settings': '否定词作用于其后 6 个字符，且最多降一级',
      'negation-phrases': '只有短语能否定，单字或单独的 not 不能',
      keywords: '你新增或修改的每个关键词都能得到自己的级别',
      'miss-regression': '至少 18 个容易误判的重任务都恰为 T3',
      'false-alarms': '听起来很重的轻任务定级正确',
      'ordinary-cases': '日常任务定级正确',
      budgets: '级别升高时预算不会减少',
      'action-cases': '列出的每条命令和工具调用都适用预期的规则',
      'settling-review': '为 T3 请求写的实际代码一定会经过评审',
      'settling-holds': '改动再小，也不会降低明确指定、已上调或已确认的级别',
      'settling-sizes': '没有改动则无需评审，只改注释为 T1，大改动必须评审',
      'policy-edits': '修改定级设置或词表属于 T3',
      'gate-evidence': '拦下过问题的关卡仍留在原有级别',
    },
  },
  graph: {
    column: { strategy: '流程', domain: '领域', role: '角色', suite: '能力套件' },
    dead: '未使用',
    hint: '选中一项可查看它的引用关系。',
    prune: (names) => `没有领域用到 ${names}。删除它们，并证明结果不变：`,
    relations: (id, uses, usedBy) => `${id} 引用：${uses}。被引用：${usedBy}。`,
    notes: (n) => `${n} 个从不起作用的取值`,
  },
  ...ZH_RECORDS,
  ...ZH_GATEWAY,
};
