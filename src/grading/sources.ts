import { findCommandHits } from './commands.js';
import { findPathHits } from './paths.js';
import { type GradingRules, isOwnPack } from './rules.js';
import { type FileFacts, type Hit, type SourceName, type TierEvidence, wholeSpan } from './task.js';
import { examineText } from './text/hits.js';

interface SourceFindings {
  hits: Hit[];
  /** As far as this source shows, the task changes nothing. */
  readOnly: boolean;
  /** Files that it shows to be written, which the later sources read as paths. */
  writes?: string[];
}

type Source = (rules: GradingRules, evidence: TierEvidence) => SourceFindings;

/** The lines that are known to have changed. */
export function linesIn(files: readonly FileFacts[]): number {
  return files.reduce((sum, { lines = 0 }) => sum + lines, 0);
}

export function definitionsIn(files: readonly FileFacts[]): number {
  return files.reduce((sum, { definitions = 0 }) => sum + definitions, 0);
}

function findDiffHits(rules: GradingRules, files: readonly FileFacts[]): Hit[] {
  const hits = files.flatMap((file) => file.hits);
  const lines = linesIn(files);
  const isNewCode = definitionsIn(files) > 0 && lines <= rules.largeLines;
  const rule = isNewCode ? 'mediumLines' : 'largeLines';
  if (lines <= rules[rule]) return hits;
  const span = wholeSpan(`${lines} lines${isNewCode ? ' with a new function or class' : ''}`);
  return [...hits, { ...span, tier: 'T2', kind: 'size', rule, pack: 'levels' }];
}

/** Every source of evidence, in the order that they are read. */
const SOURCES: Record<SourceName, Source> = {
  words: (rules, { text }) => {
    const { hits, readOnly } = examineText(rules, text);
    for (const { rules: inner } of rules.nested ?? [])
      for (const hit of examineText(inner, text).hits)
        if (hit.tier > 'T1' && isOwnPack(inner, hit.pack)) hits.push(hit);
    return { hits, readOnly };
  },
  command: (rules, { commands = [], surroundings }) => {
    const found = commands.map((command) => findCommandHits(rules, command, surroundings));
    const hits = found.flatMap((each) => each.hits);
    return { hits, readOnly: hits.length === 0, writes: found.flatMap(({ writes }) => writes) };
  },
  path: (rules, { paths = [] }) => ({ hits: findPathHits(rules, paths), readOnly: paths.length === 0 }),
  diff: (rules, { files = [] }) => ({ hits: findDiffHits(rules, files), readOnly: files.length === 0 }),
};

export function examine(rules: GradingRules, evidence: TierEvidence): Omit<SourceFindings, 'writes'> {
  let [known, hits, readOnly] = [evidence, [] as Hit[], true];
  for (const source of Object.values(SOURCES)) {
    const found = source(rules, known);
    if (found.writes?.length) known = { ...known, paths: [...(known.paths ?? []), ...found.writes] };
    if (found.hits.length > 0) hits = hits.concat(found.hits);
    readOnly &&= found.readOnly;
  }
  return { hits, readOnly };
}
