import Type, { type Static, type TObject, type TProperties } from 'typebox';
import { hostModels } from '../hosts/settings.schema.js';
import { Closed, FormatVersion, Text } from '../input/schema-parts.js';

const DAY_MS = 86_400_000;

const count = (value: number, description: string, minimum = 0): Type.TInteger =>
  Type.Integer({ minimum, maximum: 100_000_000, default: value, description });
const share = (value: number, description: string): Type.TNumber =>
  Type.Number({ minimum: 0, maximum: 1, default: value, description });
const millis = (value: number, description: string): Type.TInteger =>
  Type.Integer({ minimum: 1, maximum: 20 * DAY_MS, default: value, description });
const section = <Properties extends TProperties>(properties: Properties): TObject<Properties> =>
  Closed(properties, { default: {} });

const provider = Closed({
  wire: Type.Enum(['openai-chat', 'openai-responses', 'anthropic']),
  baseUrl: Text("The URL that the provider's own SDK takes."),
  apiKeyEnv: Type.Optional(Text('The environment variable that holds the key.')),
  forwardAuth: Type.Optional(Type.Boolean({ description: "Send the client's own credentials in place of a key." })),
  streamUsage: Type.Optional(Type.Boolean({ description: 'false for a server that refuses stream_options.' })),
  rateLimit: Type.Optional(
    Closed({
      requests: Type.Integer({ minimum: 1, description: 'The size of the bucket.' }),
      perSeconds: Type.Integer({ minimum: 1, maximum: 86_400, default: 1, description: 'How often it is refilled.' }),
      queue: count(100, 'The most calls that wait for a token.'),
      maxWaitMs: millis(10_000, 'How long a call waits for a token.'),
    }),
  ),
});
export type ProviderSettings = Static<typeof provider>;
export type WireName = ProviderSettings['wire'];

const usd = Type.Number({ minimum: 0 });
const price = Closed(
  {
    input: usd,
    output: usd,
    cacheRead: Type.Optional(usd),
    cacheWrite: Type.Optional(usd),
    cacheWriteHourly: Type.Optional(usd),
  },
  { description: 'US dollars for a million tokens.' },
);
export type Price = Static<typeof price>;

const gear = Type.Array(
  Closed({
    provider: Text(),
    model: Text(),
    window: Type.Optional(Type.Integer({ minimum: 1, description: 'The context window, in tokens.' })),
  }),
  { minItems: 1, maxItems: 100 },
);

const words = (value: string[], description: string): Type.TArray<Type.TString> =>
  Type.Array(Text(), { default: value, description });

const choice = section({
  failedFastAttempts: count(2, 'This many failed fast attempts send a task to the slow gear.', 1),
  maxFiles: count(3, 'A request that names more files is slow.'),
  maxContextTokens: count(8000, 'A longer request is slow.'),
  threshold: share(0.6, 'A complexity score this high is slow.'),
  perFile: share(0.15, 'Added to the score for each file past the first.'),
  longTokens: count(4000, 'A request above this size is long.'),
  perLong: share(0.2, 'Added to the score of a long request.'),
  perStructural: share(0.3, 'Added to the score of a refactoring or architecture task.'),
  refactorWords: words(['重构', '重構', 'refactor', 'restructure'], 'Words that ask for refactoring.'),
  architectureWords: words(
    ['架构', '架構', '设计', '設計', 'architecture', 'architect', 'rearchitect', 'design', 'redesign'],
    'Words that ask for design.',
  ),
  scorer: Type.Optional(Text('A trained fast/slow scorer that replaces the rule score; relative to this file.')),
  saturation: Type.Optional(
    Closed({
      slowCalls: Type.Integer({ minimum: 1, description: 'The slow gear is saturated at this many open calls.' }),
      raiseBy: share(0.2, 'Added to the threshold while it is.'),
    }),
  ),
});

const routing = section({
  choice,
  confidence: section({
    threshold: share(0.7, 'A fast answer below this is redone on slow.'),
    selfReport: share(0.4, "The weight of the answer's own stated confidence."),
    logprob: share(0.4, 'The weight of its mean token probability.'),
    pastSuccess: share(0.2, 'The weight of past success for its task type.'),
  }),
  timeouts: section({
    fastFirstTokenMs: millis(3000, 'The least that a fast stream is given for its first token.'),
    slowFirstTokenMs: millis(120_000, 'The same for a slow or a reasoning one.'),
    perThousandTokensMs: count(100, 'Added for each thousand tokens of prompt.'),
    fastIdleMs: millis(20_000, 'The longest silence inside a fast stream.'),
    slowIdleMs: millis(240_000, 'The same for a slow one, and during reasoning or a tool call.'),
    silentMs: millis(8000, 'After this long, a fast model that owes an unstreamed answer is checked for life.'),
    unstreamedMs: millis(1_200_000, 'The longest wait for an unstreamed answer.'),
    holdMs: millis(60_000, "The longest that a working stream's start is held back so that it could be retried."),
    drainMs: millis(30_000, 'How long open calls may go on after SIGTERM.'),
  }),
  retries: section({
    fast: count(3, 'Retries in the fast gear, for one call.'),
    slow: count(2, 'Retries in the slow gear, for one call.'),
    escalations: Type.Integer({ minimum: 0, maximum: 1, default: 1, description: '0 keeps a fast call fast.' }),
    backoffMs: Type.Array(Type.Integer({ minimum: 0, maximum: DAY_MS }), { minItems: 1, default: [200, 500, 1000] }),
    rateLimitMs: millis(1000, 'How long a model rests after a rate limit that names no time.'),
    maxWaitMs: count(3000, 'The longest that a call waits out a rate limit when no other model is left.'),
    skipProviderMs: millis(60_000, 'How long a provider is skipped after a bad key or an empty quota.'),
  }),
  breaker: section({
    window: Type.Integer({ minimum: 1, maximum: 1000, default: 20, description: 'The calls that are remembered.' }),
    failureRate: share(0.5, 'It opens above this share of failures among them.'),
    inARow: count(5, 'It opens after this many failures in a row.', 1),
    openMs: millis(30_000, 'How long it stays open before one probe.'),
  }),
  tasks: section({
    failures: count(8, 'A task pauses after this many failures with no success between them.', 1),
    pauseMs: millis(60_000, 'A paused task may go on by itself after this long.'),
    maxUsd: Type.Optional(Type.Number({ exclusiveMinimum: 0, description: 'A task that spent this much pauses.' })),
    keepMs: millis(DAY_MS, 'The state of a task is dropped after this long without a call.'),
    keepMost: Type.Integer({ minimum: 1, maximum: 10_000_000, default: 50_000, description: 'Tasks held in memory.' }),
  }),
});
export type RoutingSettings = Static<typeof routing>;

const gateway = section({
  tokenEnv: Type.String({ default: 'TIERGATE_TOKEN', description: "The variable that holds the gateway's token." }),
  maxBodyMiB: Type.Integer({ minimum: 1, maximum: 256, default: 32, description: 'The largest request or answer.' }),
  logShare: share(0.01, 'The share of normal calls that is logged.'),
  ledgerKeepMiB: count(2048, 'Past this size, the oldest ledger files are compressed into ledger/archive.', 1),
});

const redis = Closed({
  url: Type.Optional(Text('redis:// or rediss://, for Redis or Valkey.')),
  urlEnv: Type.Optional(Text('The environment variable that holds the URL, for one with a password.')),
  prefix: Type.String({ default: 'tiergate', description: 'Replicas with one prefix share their state.' }),
  timeoutMs: millis(1000, 'A replica falls back on its local state when Redis takes longer.'),
});
export type RedisSettings = Static<typeof redis>;

export const ModelsFile = Closed({
  version: FormatVersion,
  providers: Type.Record(Type.String(), provider),
  gears: Closed({ fast: gear, slow: gear }),
  hosts: hostModels,
  prices: Type.Record(Type.String(), price, { default: {}, description: 'By model id; replaces the built-in list.' }),
  routing,
  gateway,
  redis: Type.Optional(redis),
});
export type ModelsFile = Static<typeof ModelsFile>;
