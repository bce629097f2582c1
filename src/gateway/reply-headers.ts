import type { Call } from './call.js';
import type { Headers } from './client.js';
import type { Model } from './fleet.js';

/** Names in the models file may be in any script, and a header may not. The buffer mends a lone surrogate. */
function headerText(text: string): string {
  return /^[ -~]*$/.test(text) ? text : encodeURIComponent(Buffer.from(text).toString());
}

/** The gateway's own headers. `model` is the one that answers, if any does. */
export function replyHeaders({ id, plan, failures }: Call, model?: Model): Headers {
  const { tier, gear, reason, task } = plan;
  const headers: Headers = {
    'x-tiergate-request': id,
    'x-tiergate-task': headerText(task),
    'x-tiergate-tier': tier,
    'x-tiergate-gear': model?.gear ?? gear,
    'x-tiergate-reason': model?.gear === 'slow' && gear === 'fast' ? 'escalated from the fast gear' : reason,
  };
  if (model) headers['x-tiergate-model'] = headerText(model.name);
  if (model?.gear === 'fast' && gear === 'slow') headers['x-tiergate-degraded'] = 'no slow model could answer';
  if (failures.length > 0) headers['x-tiergate-faults'] = failures.map(({ kind }) => kind).join(', ');
  return headers;
}
