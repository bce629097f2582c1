import { plural } from '../../../../format.js';
import { count } from '../format.js';

const SEE_LOG = "The gateway's log has each such call.";
const SEE_ERROR = "The client's error says what is wrong.";

export const EN_GATEWAY = {
  troubles: {
    title: 'The latest calls',
    or: ' or ',
    failed: (failed: number, calls: number) => `${failed > 0 ? count(failed) : 'none'} of ${count(calls)} failed`,
    period: (minutes: number, end: string) => `The ${minutes} minutes up to the last call, on ${end}.`,
    met: (failed: number, rescued: number, time: string) =>
      `${[failed && `${plural(failed, 'call')} failed`, rescued && `${plural(rescued, 'call')} got an answer on another try`].filter(Boolean).join(', and ')}. Last seen at ${time}.`,
    unknown: ['No model answered.', SEE_LOG],
    /** The cause and its remedy. `keys` names the variables that should hold the key, if they are known. */
    causes: {
      'bad-key': (keys: string) => [
        'Its provider refused the key.',
        `Set ${keys || "the provider's apiKeyEnv variable"} to a valid key, and restart the gateway.`,
      ],
      no_provider: (keys: string) => [
        "No model with a key can take this client's calls.",
        `Set ${keys ? `${keys},` : "the provider's key,"} or add a provider for the client's API to the models file. Then restart the gateway.`,
      ],
      quota: () => ["Its provider's quota is used up.", 'Add credit, or add a backup model on another provider.'],
      'no-access': () => [
        'Its provider does not know this model, or does not offer it to this key.',
        'Check its spelling in the models file, and restart the gateway.',
      ],
      unsupported: () => [
        'Its provider does not support the request.',
        "Check the model's name and the provider's baseUrl and wire in the models file.",
      ],
      rejected: () => [
        'Its provider rejected the request.',
        `If every call fails, check the model's spelling in the models file. ${SEE_ERROR}`,
      ],
      'rate-limit': () => [
        'Its provider is limiting the rate of calls.',
        'Wait, raise the limit, or add a backup model.',
      ],
      queue: () => [
        "Its provider's queue in the gateway is full.",
        "Raise that provider's rateLimit in the models file, or add a backup model.",
      ],
      breaker: () => [
        'It failed so often that the gateway has stopped calling it for a while.',
        "Check the provider's status, or add a backup model.",
      ],
      timeout: () => [
        'It did not answer in time.',
        "Check the provider's status, or raise routing.timeouts in the models file.",
      ],
      connection: () => [
        'Its provider could not be reached.',
        "Check the provider's baseUrl, the network and any proxy.",
      ],
      server: () => [
        'Its provider had an error of its own.',
        "Check the provider's status, or add a backup model on another provider.",
      ],
      format: () => ['Its answer was not in the format asked for.', 'If this goes on, use a stronger model.'],
      content: () => ['Its answer failed a check.', 'If this goes on, use a stronger model.'],
      empty: () => ['Its answer was empty.', 'If this goes on, use another model.'],
      overflow: () => [
        'The prompt was too long for it.',
        'Shorten the conversation, or add a model with a larger window.',
      ],
      context_length_exceeded: () => [
        'The prompt was too long for every model.',
        'Shorten the conversation, or add a model with a larger window.',
      ],
      model_not_found: () => [
        'A client asked for a model that the gateway does not have.',
        "Set the client's model to auto, fast or slow.",
      ],
      invalid_request: () => ['A client sent a request that could not be read.', SEE_ERROR],
      paused: () => [
        'A task is paused, as it used up its budget or failed too often.',
        "The client's error says how to go on.",
      ],
    },
  },
  models: {
    title: 'Models',
    headings: ['Model', 'State', 'Answers', 'Failed tries', 'Time to first token', 'Time to whole answer'],
    breaker: { closed: 'ready', open: 'cut off after faults', 'half-open': 'on trial after faults' },
    rest: { 'rate-limit': 'rate-limited', quota: 'out of quota', 'bad-key': 'key refused', 'no-access': 'not offered' },
    until: (time: string) => `resting until ${time}`,
    failing: 'recent faults',
    noKey: 'no key',
    setKey: (variable: string) => `set ${variable} to use it`,
    unknown: 'unknown',
    unused: 'no longer in use',
    opened: (n: number) => `cut off ${plural(n, 'time')}`,
    key: 'One call may take several tries. The three times are those that 50%, 95% and 99% of answers came within.',
    asRecorded: 'States are as last recorded.',
  },
  router: {
    empty: 'No call has gone through the gateway yet. To start it:',
    waiting: 'No call has come yet. Point a client at this address, with the model "auto".',
    cutOff: (time: string) =>
      `The gateway is not answering: it has stopped or frozen. What follows is from ${time}. Start it again with "tiergate serve".`,
    noKey: (keys: string) => `No provider's key is set, so every call fails. Set ${keys}, and restart the gateway.`,
    wholePeriod: (calls: number, failed: number) =>
      `Over the whole period, ${failed > 0 ? count(failed) : 'none'} of ${count(calls)} calls failed. The shaded bands are the targets.`,
    state: {
      few: 'too few calls',
      inside: 'on target',
      below: 'below target',
      above: 'above target',
      'far-above': 'far above target',
    },
    latest: (share: string, state: string) => `Latest point: ${share}, ${state}`,
    figures: {
      fast: {
        name: 'Fast share',
        meaning: 'Answers that came from a fast model.',
        band: 'aim for about 70%',
        advice: { below: 'Below 50%, the threshold is too low. Raise routing.choice.threshold.' },
      },
      escalation: {
        name: 'Escalation rate',
        meaning: 'Answers that began on a fast model and needed a slow one.',
        band: 'aim for 15–25%',
        advice: {
          below: 'Below 15%, the fast model could take more. Raise routing.choice.threshold.',
          above: 'Above 25%, it gets work that it cannot do. Lower the threshold, or use a stronger fast model.',
        },
      },
      degradation: {
        name: 'Degradation rate',
        meaning: 'Calls that the first-choice model did not answer at the first try.',
        band: 'keep under 5%',
        advice: {
          above: "Above 5%, see which model's faults are high, and check its limits.",
          'far-above': 'Above 10%, mend any cause listed above, or change the first-choice model in the models file.',
        },
      },
    },
  },
};
