import { loadTranscriptFormats } from '../../hosts/registry.js';
import type { Problem } from '../../problems.js';
import { readSessions } from '../../transcripts/read.js';
import type { RecordedSession } from '../../transcripts/recording.js';
import { CostMeter } from '../cost.js';
import { interruptionsIn } from '../noise.js';
import type { Replay, ReplayedSession, ReplayedTurn } from '../outcome.js';
import { replayTurns } from '../player.js';
import { Repeats } from '../repeats.js';
import { machineOf } from './places.js';
import type { ReplayQuery } from './query.js';
import type { Sample } from './quieting.js';
import { findSessions, sessionsAt } from './sources.js';

/** Bounds the memory of the sessions that are kept for trying out edits of the policy. */
const MOST_SAMPLED_CALLS = 6000;

function isWanted(id: string, only: string | undefined): boolean {
  // "s.jsonl:1" must not also give "s.jsonl:12".
  return only === undefined || (/:\d+$/.test(only) ? id === only : id.startsWith(only));
}

function outcomeOf({ tier, questions, denials, gates }: ReplayedTurn): ReplayedTurn['base'] {
  return { tier, questions, denials, gates };
}

/** Replays one session at a time, and keeps only what the report needs of each. */
export class SessionReplayer {
  readonly sessions: ReplayedSession[] = [];
  readonly samples: Sample[] = [];
  readonly damaged: Problem[] = [];
  readonly cost: CostMeter;
  skippedRows = 0;
  searched: Replay['searched'];
  private readonly repeats = new Repeats();
  private sampledCalls = 0;

  constructor(private readonly query: ReplayQuery) {
    this.cost = new CostMeter(query.policy, Date.now());
  }

  async replayAll(): Promise<void> {
    const { workspace, paths, since, only, onProgress } = this.query;
    const onDamage = (problem: Problem): void => void this.damaged.push(problem);
    const sourceQuery = { formats: await loadTranscriptFormats(), since, onDamage };
    onProgress?.('Looking for transcripts');
    const { sessions: files, places } =
      paths.length === 0
        ? await findSessions(workspace.project, sourceQuery)
        : { sessions: await sessionsAt(paths, sourceQuery), places: [...paths] };
    this.searched = places;
    for (const [index, file] of files.entries()) {
      if (file.host && !isWanted(file.id, only)) continue;
      const onSession = (session: RecordedSession): void => {
        if (isWanted(session.id, only)) this.add(session, file.host !== undefined);
        onProgress?.(`Replayed ${this.sessions.length} sessions, file ${index + 1} of ${files.length}`);
      };
      await readSessions(file, { onSession, onDamage, onSkippedRow: () => this.skippedRows++ });
    }
  }

  private add({ id, host, source, project, turns }: RecordedSession, mayRepeat: boolean): void {
    const { workspace, policy, base, since = 0, keepText } = this.query;
    const counted = turns.map((turn) => {
      if (!turn.undated && turn.at < since) return undefined;
      return mayRepeat ? this.repeats.newPartOf(turn) : turn;
    });
    if (!counted.some(Boolean)) return;
    const played = turns.map((turn, index) => counted[index] ?? turn);
    const options = { costOf: this.cost.costOf, keepText, ...machineOf(workspace, project) };
    const replayUnder: Sample['replayUnder'] = (each, lastTurn) =>
      replayTurns({ policy: each, ...options }, played.slice(0, lastTurn));
    const underBase = base && replayUnder(base).map(outcomeOf);
    const pairs = replayUnder(policy).flatMap((turn, index) => {
      if (underBase) turn.base = underBase[index];
      const recorded = counted[index];
      return recorded ? [[recorded, turn] as const] : [];
    });
    const replayed = pairs.map(([, turn]) => turn);
    this.cost.addSession(pairs);
    this.sessions.push({ id, host, source, turns: replayed });
    if (this.sampledCalls >= MOST_SAMPLED_CALLS || !replayed.some(interruptionsIn)) return;
    this.samples.push({ turns: replayed, replayUnder });
    for (const { calls } of played) this.sampledCalls += calls.length + 1;
  }
}
