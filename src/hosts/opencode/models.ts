import { type HostModel, modelName } from '../plugins/gear-models.js';
import { MemberGears } from '../plugins/gears.js';
import type { ModelRef, OpenCodeClient, StoredMessage } from './api.js';
import type { Conversation } from './conversation.js';

function hostModel({ providerID, modelID }: ModelRef): HostModel {
  return { provider: providerID, id: modelID };
}

/** A variant belongs to its model, so only the offered one keeps it. */
function refOf(model: HostModel, offered: ModelRef): ModelRef {
  return modelName(model) === modelName(hostModel(offered))
    ? offered
    : { providerID: model.provider, modelID: model.id };
}

function contextTokens(history: readonly StoredMessage[]): number {
  const tokens = history.findLast(({ info }) => info.tokens?.output)?.info.tokens;
  return tokens ? tokens.input + tokens.output + tokens.cache.read + tokens.cache.write : 0;
}

/** The models of the leads and members of one OpenCode. */
export class Models {
  readonly members = new MemberGears();
  /** The `model` of the user's config, as `provider/id`. */
  configured?: string;
  /** The terminal interface goes on offering the last model used, also to a new session. */
  private readonly used = new Set<string>();

  constructor(private readonly client: OpenCodeClient) {}

  private async available(): Promise<HostModel[]> {
    const { providers } = (await this.client.config.providers({ throwOnError: true })).data;
    return providers.flatMap(({ id: provider, models }) =>
      Object.entries(models).map(([id, { limit }]) => ({ provider, id, contextWindow: limit.context })),
    );
  }

  async ofMember({ session }: Conversation, offered: ModelRef): Promise<ModelRef> {
    return refOf(await this.members.modelFor(session, hostModel(offered), await this.available()), offered);
  }

  /** Sets the model of the lead's next request, and returns what the user is to be told. */
  async shift(lead: Conversation, history: readonly StoredMessage[] = []): Promise<string | undefined> {
    if (!lead.prompt) return undefined;
    const offered = hostModel(lead.prompt.model);
    const available = await this.available();
    lead.gear.picked ||= process.argv.some((arg) => /^(?:-m|--model)(?:=|$)/.test(arg));
    const { model, notice } = await lead.gear.next(lead.session, {
      offered,
      available,
      contextTokens: contextTokens(history),
      configured: available.find((each) => modelName(each) === this.configured),
      echo: lead.firstModel && hostModel(lead.firstModel),
      leftOver: history.length > 0 || this.used.has(modelName(offered)),
    });
    if (!lead.gear.picked) this.used.add(modelName(model));
    lead.model = refOf(model, lead.prompt.model);
    return notice;
  }
}
