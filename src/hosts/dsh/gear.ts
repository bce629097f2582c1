import type { Context } from '@deepseek-ai/cordis';
import type { Session } from '../../guard/session/session.js';
import type { HostModel } from '../plugins/gear-models.js';
import { LeadGear, MemberGears } from '../plugins/gears.js';
import type { DshAgent } from './message.js';

export type CallConfig = Parameters<Context['llm']['resolveCallConfig']>[0];

function hostModel({ provider, model }: CallConfig): HostModel {
  return { provider, id: model };
}

function contextTokens({ session }: DshAgent): number {
  const usage = session.events.findLast((event) => event.type === 'assistant/message')?.data.usage;
  if (!usage) return 0;
  return usage.inputTokens + usage.outputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
}

/** Gives each request of DSH the model of its agent's gear. */
export class DshGears {
  readonly members = new MemberGears();
  private readonly leads = new WeakMap<DshAgent, LeadGear>();
  private readonly catalogs = new Map<string, Promise<HostModel[]>>();

  constructor(private readonly ctx: Context) {}

  of(agent: DshAgent): LeadGear {
    const gear = this.leads.get(agent) ?? new LeadGear();
    this.leads.set(agent, gear);
    return gear;
  }

  private available(provider: string): Promise<HostModel[]> {
    const catalog =
      this.catalogs.get(provider) ??
      this.ctx
        .get('llm')
        ?.listModels(provider)
        .catch(() => []);
    if (catalog) this.catalogs.set(provider, catalog);
    return catalog ?? Promise.resolve([]);
  }

  /** The user's effort and limit stay, if the other model takes them. */
  private async withModel(config: CallConfig, { provider, id: model }: HostModel): Promise<CallConfig> {
    const moved = { ...config, provider, model };
    if (model === config.model) return moved;
    const { reasoningEffort: _effort, maxTokens: _limit, ...plain } = moved;
    const fits = await this.ctx
      .get('llm')
      ?.resolveCallConfig(moved)
      .catch(() => undefined);
    return fits ? moved : plain;
  }

  async route(agent: DshAgent, session: Session, config: CallConfig): Promise<{ config: CallConfig; notice?: string }> {
    const offered = hostModel(config);
    const available = await this.available(config.provider);
    if (session.member)
      return { config: await this.withModel(config, await this.members.modelFor(session, offered, available)) };
    // An agent is made with the default model of that moment, so another at its first request is the user's pick.
    const { provider = offered.provider, model: id = offered.id } = agent.options;
    const { model, notice } = await this.of(agent).next(session, {
      offered,
      available,
      contextTokens: contextTokens(agent),
      configured: { provider, id },
      leftOver: agent.session.requestHeader() !== undefined,
    });
    return { config: await this.withModel(config, model), notice };
  }
}
