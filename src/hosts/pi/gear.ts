import type { ExtensionAPI, ExtensionContext } from '@mariozechner/pi-coding-agent';
import { loadSetting, type Session } from '../../guard/session/session.js';
import { describeGears, type HostModel, modelName } from '../plugins/gear-models.js';
import { LeadGear } from '../plugins/gears.js';

const PICKED = 'tiergate-model-picked';

/** Older versions of Pi save each change of model as the user's default, and lack some events. */
export function isRecent(pi: ExtensionAPI): boolean {
  return 'registerVirtualModel' in pi;
}

/** Changes the model of Pi's session with the lead's gear. */
export class PiGear {
  readonly lead = new LeadGear(process.argv.some((arg) => /^--model(?:=|$)/.test(arg)));
  private shifting = false;

  constructor(private readonly pi: ExtensionAPI) {}

  /** The pick is written into the session, so that it outlasts a restart. */
  noteSelection(): void {
    if (!this.shifting && isRecent(this.pi)) this.pi.appendEntry(PICKED);
  }

  /** Which gears are in effect. */
  async describe(
    { workspace }: Session,
    { model: usual, modelRegistry }: ExtensionContext,
  ): Promise<string | undefined> {
    if (!isRecent(this.pi)) return 'the lead keeps its model in this version of Pi';
    const { policy, now } = await loadSetting(workspace);
    return usual && describeGears(policy.models, 'pi', { usual, available: modelRegistry.getAvailable() }, now);
  }

  /** Returns what the user is to be told, if the model has changed. */
  async shift(session: Session, ctx: ExtensionContext): Promise<string | undefined> {
    const offered: HostModel | undefined = ctx.model;
    if (!offered || !isRecent(this.pi)) return undefined;
    this.lead.picked ||= ctx.sessionManager
      .getEntries()
      .some((entry) => entry.type === 'custom' && entry.customType === PICKED);
    const available = ctx.modelRegistry.getAvailable();
    const contextTokens = ctx.getContextUsage()?.tokens ?? 0;
    const { model, notice } = await this.lead.next(session, { offered, available, contextTokens });
    const next = available.find((each) => modelName(each) === modelName(model));
    if (!next || modelName(next) === modelName(offered)) return undefined;
    this.shifting = true;
    const changed = await this.pi.setModel(next).finally(() => {
      this.shifting = false;
    });
    return changed ? notice : undefined;
  }
}
