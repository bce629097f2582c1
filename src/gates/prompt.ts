import { paragraphs } from '../format.js';
import type { Gate } from '../tiers.js';
import { formatFindings, type GateFinding, REPORT_FORMAT } from './report.js';

/** A longer diff costs more than reading the files that matter. */
const LONGEST_DIFF = 32 * 1024;
const MOST_PATHS = 200;

export interface ShownChange {
  paths: readonly string[];
  diff?: string;
}

export interface GateBrief {
  gate: Gate;
  /** The standing instructions of the member's role. */
  rolePrompt: string;
  request: string;
  /** The frozen requirements, or for the requirements gate its last draft. */
  requirements?: string;
  /** The check that was run on the change, and how it ended. */
  check?: { command: string; passed: boolean };
  change: ShownChange;
  /** Present once this gate has given a verdict: what it found, and what has changed since. */
  earlier?: { findings: readonly GateFinding[]; change: ShownChange };
}

function changeText(title: string, { paths, diff }: ShownChange): string {
  if (diff && diff.length <= LONGEST_DIFF) return `${title}:\n<diff>\n${diff}\n</diff>`;
  if (paths.length === 0) return `${title}: nothing.`;
  const more = paths.length > MOST_PATHS ? `\nand ${paths.length - MOST_PATHS} more` : '';
  return `${title} is in these files. Read it there, and with git diff HEAD:\n${paths.slice(0, MOST_PATHS).join('\n')}${more}`;
}

/** The whole prompt of a gate's member that runs as a process of its own. `parseReport` reads its answer. */
export function gatePrompt({ gate, rolePrompt, request, requirements, check, change, earlier }: GateBrief): string {
  const asked = `The request:\n<request>\n${request}\n</request>`;
  if (gate === 'requirements') {
    const draft = requirements && `Improve on this draft:\n${requirements}`;
    const answer = 'Answer with the requirements in full. Put any question for the user in a finding.';
    return paragraphs(rolePrompt, asked, draft, answer, REPORT_FORMAT);
  }
  const frozen = requirements && `The frozen requirements:\n${requirements}`;
  const checked = check && `This check ${check.passed ? 'passed' : 'failed'}: ${check.command}`;
  if (!earlier) return paragraphs(rolePrompt, asked, frozen, changeText('The change', change), checked, REPORT_FORMAT);
  return paragraphs(
    rolePrompt,
    // A verifier runs every acceptance check again, so it still needs them.
    gate === 'verification' && (frozen ?? asked),
    `This is a later round. The last one left open:\n${formatFindings(earlier.findings) || 'nothing'}`,
    changeText('What has changed since', earlier.change),
    checked,
    REPORT_FORMAT,
  );
}
