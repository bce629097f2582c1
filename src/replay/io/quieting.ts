import { parseDocument, stringify } from 'yaml';
import { policyFilesOf, soundPolicy } from '../../loading/load.js';
import { kindOfFile } from '../../policy/layout.js';
import type { Policy, PolicyFile } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import type { Workspace } from '../../storage/workspace.js';
import { findNoise, interruptionsIn, type Noise, type NoisyRule, type PolicyEdit } from '../noise.js';
import type { ReplayedTurn } from '../outcome.js';

const MOST_RULES = 3;
const MOST_RULES_TRIED = 8;
const MOST_SESSIONS_TRIED = 20;
const FILES = { levels: 'orchestration/levels.yaml', vocabulary: 'orchestration/vocabulary/team.yaml' };

/** A session that was kept, so that it can be replayed under another policy. */
export interface Sample {
  turns: ReplayedTurn[];
  replayUnder(policy: Policy, lastTurn?: number): ReplayedTurn[];
}

/** On one line, such as `grading: { largeLines: 300 }`. */
function lineOf({ path: [key, ...inner], value }: PolicyEdit): string {
  const nested = inner.reduceRight<unknown>((held, name) => ({ [name]: held }), value);
  return `${key}: ${stringify(nested, { collectionStyle: 'flow', lineWidth: 0 }).trim()}`;
}

function policyWith(files: readonly PolicyFile[], setting: PolicyEdit): Policy | undefined {
  const edited = files.map((file) => {
    if (setting.file !== 'levels' || kindOfFile(file.path) !== 'levels') return file;
    const document = parseDocument(file.text);
    document.setIn(setting.path, setting.value);
    return { ...file, text: document.toString() };
  });
  const added =
    setting.file === 'vocabulary' ? [{ path: 'orchestration/vocabulary/~tried.yaml', text: lineOf(setting) }] : [];
  try {
    return soundPolicy([...edited, ...added]).policy;
  } catch (error) {
    // Some rules cannot be switched off.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function tryRemedies(
  files: readonly PolicyFile[],
  noise: Noise,
  samples: readonly Sample[],
): NoisyRule['quiet'] | undefined {
  const noisy = new Set(noise.turns);
  const concerned = samples.filter(({ turns }) => turns.some((turn) => noisy.has(turn))).slice(0, MOST_SESSIONS_TRIED);
  for (const setting of noise.remedies) {
    const policy = policyWith(files, setting);
    if (!policy) continue;
    const outcomes = concerned.flatMap(({ turns, replayUnder }) => {
      const tried = turns.filter((turn) => noisy.has(turn));
      const after = replayUnder(policy, tried.at(-1)?.number);
      const isQuieter = (turn: ReplayedTurn): boolean =>
        interruptionsIn(after[turn.number - 1] ?? turn) < interruptionsIn(turn);
      return tried.map(isQuieter);
    });
    const quieted = outcomes.filter(Boolean).length;
    if (quieted > 0) return { file: FILES[setting.file], line: lineOf(setting), tried: outcomes.length, quieted };
  }
  return undefined;
}

/** The rules that interrupt most. One is left out if its turns are interrupted just as much without it. */
export function findNoisyRules(
  { workspace, policy }: { workspace: Workspace; policy: Policy },
  turns: readonly ReplayedTurn[],
  samples: readonly Sample[],
): NoisyRule[] {
  const files = policyFilesOf(workspace);
  const rules: NoisyRule[] = [];
  for (const noise of findNoise(policy, turns).slice(0, MOST_RULES_TRIED)) {
    const quiet = rules.length < MOST_RULES && tryRemedies(files, noise, samples);
    if (quiet) rules.push({ rule: noise.rule, count: noise.turns.length, quiet });
  }
  return rules;
}
