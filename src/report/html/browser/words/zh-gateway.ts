import { count } from '../format.js';
import type { EN_GATEWAY } from './en-gateway.js';

const SEE_ERROR = '具体原因见客户端收到的错误。';

export const ZH_GATEWAY: typeof EN_GATEWAY = {
  troubles: {
    title: '最近的调用',
    or: ' 或 ',
    failed: (failed, calls) =>
      failed > 0 ? `${count(calls)} 次中有 ${count(failed)} 次失败` : `${count(calls)} 次均未失败`,
    period: (minutes, end) => `最后一次调用（${end}）之前的 ${minutes} 分钟。`,
    met: (failed, rescued, time) =>
      `${[failed && `${count(failed)} 次调用失败`, rescued && `${count(rescued)} 次重试后得到应答`].filter(Boolean).join('，')}。最近一次在 ${time}。`,
    unknown: ['没有模型应答。', '网关的日志记录了每一次这样的调用。'],
    causes: {
      'bad-key': (keys) => [
        '服务商拒绝了密钥。',
        `请在 ${keys || 'apiKeyEnv 指定的环境变量'} 中设置有效的密钥，然后重启网关。`,
      ],
      no_provider: (keys) => [
        '没有已设置密钥的模型能处理这个客户端的调用。',
        `请设置${keys ? ` ${keys}` : '服务商的密钥'}，或在模型文件中添加支持该客户端接口的服务商，然后重启网关。`,
      ],
      quota: () => ['服务商的额度已用完。', '请充值，或添加另一家服务商的备用模型。'],
      'no-access': () => ['服务商没有这个模型，或不对此密钥开放。', '请检查模型文件中的拼写，然后重启网关。'],
      unsupported: () => ['服务商不支持这个请求。', '请检查模型文件中的模型名称，以及服务商的 baseUrl 和 wire。'],
      rejected: () => ['服务商拒绝了请求。', `如果每次调用都失败，请检查模型文件中的模型名称。${SEE_ERROR}`],
      'rate-limit': () => ['服务商正在限流。', '请稍候、提高限额，或添加备用模型。'],
      queue: () => ['该服务商在网关中的队列已满。', '请在模型文件中调高它的 rateLimit，或添加备用模型。'],
      breaker: () => ['故障过多，网关已暂停调用它。', '请查看服务商的状态，或添加备用模型。'],
      timeout: () => ['没有及时应答。', '请查看服务商的状态，或在模型文件中调高 routing.timeouts。'],
      connection: () => ['无法连接服务商。', '请检查服务商的 baseUrl、网络和代理。'],
      server: () => ['服务商自身出错。', '请查看服务商的状态，或添加另一家服务商的备用模型。'],
      format: () => ['回答不符合要求的格式。', '如果持续出现，请换更强的模型。'],
      content: () => ['回答未通过检查。', '如果持续出现，请换更强的模型。'],
      empty: () => ['回答为空。', '如果持续出现，请换一个模型。'],
      overflow: () => ['提示超出了它的上下文窗口。', '请缩短对话，或添加窗口更大的模型。'],
      context_length_exceeded: () => ['提示超出了所有模型的上下文窗口。', '请缩短对话，或添加窗口更大的模型。'],
      model_not_found: () => ['客户端请求了网关没有的模型。', '请把客户端的模型设为 auto、fast 或 slow。'],
      invalid_request: () => ['客户端发来的请求无法解析。', SEE_ERROR],
      paused: () => ['有任务因预算用完或失败过多而暂停。', '继续的方法见客户端收到的错误。'],
    },
  },
  models: {
    title: '模型',
    headings: ['模型', '状态', '应答', '失败的尝试', '首 token 用时', '完整回答用时'],
    breaker: { closed: '可用', open: '已熔断', 'half-open': '熔断后试探中' },
    rest: { 'rate-limit': '被限流', quota: '额度用完', 'bad-key': '密钥被拒', 'no-access': '未开放' },
    until: (time) => `暂停至 ${time}`,
    failing: '最近有故障',
    noKey: '没有密钥',
    setKey: (variable) => `设置 ${variable} 后可用`,
    unknown: '未知',
    unused: '已不再使用',
    opened: (n) => `熔断过 ${n} 次`,
    key: '一次调用可能尝试多次。三个时间依次表示 50%、95% 和 99% 的应答在多久之内到达。',
    asRecorded: '状态以最后一次记录为准。',
  },
  router: {
    empty: '还没有调用经过网关。启动网关：',
    waiting: '还没有调用。把客户端指向本地址，模型填 auto。',
    cutOff: (time) => `网关没有响应，可能已停止或卡住。以下是 ${time} 的情况。请用 tiergate serve 重新启动。`,
    noKey: (keys) => `没有设置任何服务商的密钥，所有调用都会失败。请设置 ${keys}，然后重启网关。`,
    wholePeriod: (calls, failed) =>
      `整个时段共 ${count(calls)} 次调用，其中 ${count(failed)} 次失败。着色区间为目标范围。`,
    state: { few: '调用太少', inside: '正常', below: '偏低', above: '偏高', 'far-above': '过高' },
    latest: (share, state) => `最近一个点：${share}，${state}`,
    figures: {
      fast: {
        name: '快档占比',
        meaning: '由快档模型给出的应答。',
        band: '目标约 70%',
        advice: { below: '低于 50% 说明阈值太低，请调高 routing.choice.threshold。' },
      },
      escalation: {
        name: '升档率',
        meaning: '从快档开始、最终改用慢档的应答。',
        band: '目标 15–25%',
        advice: {
          below: '低于 15% 说明快档还能多做，请调高 routing.choice.threshold。',
          above: '高于 25% 说明快档接了做不了的活，请调低阈值或换更强的快档模型。',
        },
      },
      degradation: {
        name: '降级率',
        meaning: '首选模型没能一次应答的调用。',
        band: '应低于 5%',
        advice: {
          above: '高于 5% 时，查看哪个模型故障多，并检查它的限额。',
          'far-above': '高于 10% 时，请先解决上面列出的问题，或在模型文件中更换首选模型。',
        },
      },
    },
  },
};
