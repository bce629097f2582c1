import type { Policy } from '../../policy/policy.js';
import type { EmittedFile } from '../emitted.js';
import { markdownAgents } from '../markdown-agents.js';
import { PI_TOOLS } from './tools.js';

/** For the `subagent` extension among Pi's examples. The guard needs none of these: it starts its reviewers itself. */
export function exportPi(policy: Policy): EmittedFile[] {
  return markdownAgents(policy, 'pi', PI_TOOLS);
}
