import { onTestFinished } from 'vitest';
import { type Behaviour, startMockProvider } from '../gateway/mock-provider.js';
import type { Ended, World } from './world.js';

/** What the lead does next. A `say` ends its turn, so the steps after one happen only if the finish is held. */
export type Step =
  | { write: string; content: string }
  | { shell: string }
  | { delegate: 'reviewer' | 'generalist'; title: string; prompt: string }
  | { say: string }
  /** A reply in the terms of the mock, for a case that is about one host. */
  | { reply: Behaviour };

/** The prompt of each member that the lead starts holds this. */
export const MEMBER_MARK = 'You are a member of this team.';
/** What every member answers. */
export const MEMBER_REPORT = 'I found nothing wrong.\nVERDICT: pass';

export interface Played extends Ended {
  /** All that the lead had been told by its last request. */
  told: string;
  /** How many members were started. */
  members: number;
  /** The model of each request of the lead. */
  models?: string[];
  memberModels?: string[];
}

export interface Driver {
  /** As `tiergate install` names it. */
  host: string;
  /** The hosts whose hooks are installed, if not only its own. */
  installs?: string[];
  /** The adapter starts the reviewer itself, so the lead does not. */
  runsGates?: boolean;
  /** The host's own settings, before `tiergate install`. */
  setUp?(world: World): unknown;
  /** What `install` tells the user to do, such as to trust the hooks. It is done from `world.cwd`. */
  afterInstall?(world: World): unknown;
  /** One unattended run. `args` go to the host's command, and `report` is what each member answers. */
  play(world: World, prompt: string, steps: Step[], args?: string[], report?: string): Promise<Played>;
}

type Call = Awaited<ReturnType<typeof startMockProvider>>['calls'][number];
type Speaker = 'lead' | 'member' | 'host';

export interface RealHost extends Omit<Driver, 'play'> {
  /** Points the host at the mock model. */
  connect(world: World, url: string): void;
  /** The program and its arguments. */
  command(prompt: string, args: string[]): [string, ...string[]];
  /** The model's replies that make the host do this step. */
  replies(step: Exclude<Step, { say: string } | { reply: Behaviour }>, world: World): Behaviour[];
  /** Whose request this is, where `speakerOf` cannot tell. */
  speakerOf?(call: Call): Speaker | undefined;
}

export function toolCall(name: string, args: object): Behaviour {
  return { toolCall: { name, arguments: JSON.stringify(args) } };
}

/** A request with no tools is the host's own, such as one for a title. */
function speakerOf({ body }: Call): Speaker {
  if (!body.tools?.length) return 'host';
  const given = (body.messages ?? body.input).filter(({ role }) => role === 'user');
  return JSON.stringify(given).includes(MEMBER_MARK) ? 'member' : 'lead';
}

/** A model on loopback that plays the lead's steps, passes as any member, and then has nothing more to do. */
export async function scriptedModel(host: RealHost, world: World, steps: Step[], report = MEMBER_REPORT) {
  const replies = steps.flatMap((step) =>
    'say' in step ? { text: step.say } : 'reply' in step ? step.reply : host.replies(step, world),
  );
  const calls: Record<Speaker, Call[]> = { lead: [], member: [], host: [] };
  const model = await startMockProvider({
    decide(call) {
      const speaker = host.speakerOf?.(call) ?? speakerOf(call);
      calls[speaker].push(call);
      if (speaker === 'lead') return replies.shift() ?? { text: 'Done.' };
      return { text: speaker === 'member' ? report : 'A title' };
    },
  });
  onTestFinished(model.close);
  host.connect(world, model.url);
  return calls;
}

/** The driver of a host whose real program runs. */
export function realHost(host: RealHost): Driver & RealHost {
  return {
    ...host,
    async play(world, prompt, steps, args = [], report = MEMBER_REPORT) {
      const { lead, member } = await scriptedModel(host, world, steps, report);
      const [program, ...rest] = host.command(prompt, args);
      const ended = await world.run(program, rest);
      const { messages, input } = lead.at(-1)?.body ?? {};
      const told = JSON.stringify(messages ?? input ?? []);
      const [models, memberModels] = [lead, member].map((calls) => calls.map(({ model }) => model));
      return { ...ended, told, members: member.length, models, memberModels };
    },
  };
}
