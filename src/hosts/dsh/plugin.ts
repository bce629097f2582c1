import type { Context } from '@deepseek-ai/cordis';
import { type Config, DshGuard } from './guard.js';

export type { Config };

export const name = 'tiergate';
export const inject = ['tools'];

/** A listener may end the chain, so the guard's come first. */
const FIRST = { prepend: true };

export function apply(ctx: Context, config: Config | undefined): void {
  const guard = new DshGuard(ctx, config ?? {});
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const { objection } = await guard.beforeCall(exec);
      return objection ? { kind: 'deny', reason: objection.reason } : next();
    },
    FIRST,
  );
  ctx.on(
    'tools/post-execute',
    async (exec, result, next) => {
      await guard.afterCall(exec, result);
      return next();
    },
    FIRST,
  );
  ctx.on('agent/pre-step', async ({ agent, messages }, next) => {
    const rules = await guard.beforeStep(agent, messages);
    const step = await next();
    return step.kind === 'enter' ? { ...step, messages: [...step.messages, ...rules] } : step;
  });
  ctx.on('agent/request', async ({ agent }, next) => guard.beforeRequest(agent, await next()), FIRST);
  ctx.on(
    'agent/request-error',
    async ({ agent, signal }, next) => {
      const action = await next();
      const worthAnotherTry = !signal.aborted && guard.afterFailure(agent, !action);
      return action ?? (worthAnotherTry ? { kind: 'retry' } : undefined);
    },
    FIRST,
  );
  ctx.on('session/event', (session, event) => guard.noteEvent(session, event));
  ctx.on('agent/status', ({ agent, status }) => guard.noteStatus(agent, status));
  ctx.on('agent/turn-stopping', ({ agent }) => guard.beforeStop(agent));
}
