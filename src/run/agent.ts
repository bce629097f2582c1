import type { AgentEvent, Preset } from '../hosts/preset.js';
import { hostNamed } from '../hosts/registry.js';
import { tryParseJson } from '../json.js';
import { InputError } from '../problems.js';
import { classifyError } from '../routing/faults.js';
import type { Price } from '../routing/models.schema.js';
import { priceCall } from '../routing/pricing.js';
import { type Spend, tokensOf } from '../routing/spend.js';
import { NO_USAGE } from '../routing/usage.js';
import type { Gear } from '../tiers.js';
import { type Ending, runProcess } from './process.js';

const PROMPT = '{prompt}';
/** EX_TEMPFAIL: how any command says that its model is out of reach. */
const TRY_LATER = 75;
/** A plain command does not say whether the cost that it reports is its last, and paid work should not be thrown away. */
const LAST_WORDS_MS = 1000;
const LONGEST_ANSWER = 32 * 1024;

/** A preset, a command, or a preset that is started by that command. */
export interface Agent {
  /** The id of a host. */
  preset?: string;
  command?: readonly string[];
  /** What loads the guard in the host. */
  guardArgs?: readonly string[];
}

export interface AgentCall {
  agent: Agent;
  prompt: string;
  model: string;
  gear: Gear;
  cwd: string;
  env: Record<string, string>;
  timeoutSeconds: number;
  prices: Readonly<Record<string, Price>>;
  /** USD. The agent is stopped when it would go on past this. */
  allowance: number;
  /** Hears of each model call as soon as the agent reports it. */
  onSpend(spend: Spend): void;
}

export interface AgentReply {
  /** `unavailable` says nothing of the task: any attempt would end so until the model is back. */
  end: 'done' | 'timeout' | 'out-of-money' | 'too-long' | 'crashed' | 'unavailable';
  /** The agent's last message, or what went wrong. */
  text: string;
  /** USD; absent when the agent did not say, or its model has no known price. */
  cost?: number;
}

function commandLine(
  { command, guardArgs = [] }: Agent,
  preset: Preset | undefined,
  { prompt, model, gear, allowance }: Pick<AgentCall, 'prompt' | 'model' | 'gear' | 'allowance'>,
): string[] {
  const words = (command ?? [preset?.program ?? '']).map((word) => {
    if (word === PROMPT) return prompt;
    if (!word.includes(PROMPT))
      return word.replace(/\{(model|gear)\}/g, (_, name) => (name === 'model' ? model : gear));
    const remedy = 'Inside a longer argument, such as a script for "sh -c", the text of a task could run as code.';
    throw new InputError({ cause: `${PROMPT} must be an argument of its own in the agent's command`, remedy });
  });
  return [...words, ...guardArgs, ...(preset?.args(model, allowance) ?? [])];
}

function howItEnded(
  { code, endedBy, stderr }: Ending,
  state: AgentEvent['state'],
  answer: string,
  isPreset: boolean,
): Omit<AgentReply, 'cost'> {
  if (endedBy === 'timeout') return { end: 'timeout', text: 'The agent ran out of time.' };
  if (endedBy === 'stop' || state === 'out-of-money')
    return { end: 'out-of-money', text: 'The agent ran out of money.' };
  if (typeof state === 'object') {
    const tooLong = classifyError(400, { message: state.error }) === 'overflow';
    return { end: tooLong ? 'too-long' : 'unavailable', text: state.error };
  }
  if (isPreset ? state === 'done' : code === 0) return { end: 'done', text: answer };
  const text =
    `The agent exited with ${code ?? 'a signal'}${code === 0 ? ' and no result' : ''}. ${(stderr || answer).slice(-2000)}`.trim();
  return { end: isPreset || [TRY_LATER, 126, 127].includes(code ?? 0) ? 'unavailable' : 'crashed', text };
}

export async function callAgent(call: AgentCall): Promise<AgentReply> {
  const { agent, cwd, timeoutSeconds, model, gear } = call;
  const preset = agent.preset ? await hostNamed(agent.preset).preset?.() : undefined;
  let answer = '';
  let state: AgentEvent['state'] = 'working';
  let cost: number | undefined;
  const readEvent = (line: string): AgentEvent | undefined => {
    const object = line.startsWith('{') ? tryParseJson<Record<string, unknown>>(line) : undefined;
    if (preset) return object && preset.read(object as never);
    const reported = object?.costUsd;
    return typeof reported === 'number' && reported >= 0 ? { costUsd: reported } : { answer: `${answer}${line}\n` };
  };
  const onLine = (line: string): 'stop' | undefined => {
    const event = readEvent(line) ?? {};
    answer = event.answer?.slice(-LONGEST_ANSWER) ?? answer;
    state = event.state ?? state;
    const { usage = NO_USAGE, costUsd: usd, summed } = event;
    if (tokensOf(usage) === 0 && usd === undefined) return undefined;
    const spend = priceCall({ model, at: Date.now(), usage, usd, summed }, call.prices);
    call.onSpend(spend);
    if (spend.unpricedCalls > 0) return undefined;
    cost = (cost ?? 0) + spend.usd;
    return cost > call.allowance && state === 'working' ? 'stop' : undefined;
  };
  const ending = await runProcess({
    command: commandLine(agent, preset, call),
    input: agent.command?.includes(PROMPT) ? '' : call.prompt,
    env: { ...call.env, TIERGATE_MODEL: model, TIERGATE_GEAR: gear },
    cwd,
    timeoutSeconds,
    onLine,
    lastWordsMs: preset ? 0 : LAST_WORDS_MS,
  });
  return { ...howItEnded(ending, state, answer.trim(), preset !== undefined), cost };
}
