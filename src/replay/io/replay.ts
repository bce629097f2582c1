import { loadTranscriptFormats } from '../../hosts/registry.js';
import type { Policy } from '../../policy/policy.js';
import type { Problem } from '../../problems.js';
import type { Workspace } from '../../storage/workspace.js';
import type { SessionFiles } from '../../transcripts/files.js';
import { readSessions } from '../../transcripts/read.js';
import type { RecordedSession } from '../../transcripts/recording.js';
import { CostMeter } from '../cost.js';
import { findChanges, findStoppedActions, findUnreviewed } from '../highlights.js';
import type { Replay, ReplayedSession } from '../outcome.js';
import { replayTurns } from '../player.js';
import { Repeats } from '../repeats.js';
import { totalsOf } from '../totals.js';
import { replayCommits } from './commits.js';
import { locatorFor, surroundingsFor } from './places.js';
import { findSessions, sessionsAt } from './sources.js';

export interface ReplayQuery {
  workspace: Workspace;
  policy: Policy;
  /** Another policy to compare with. */
  base?: Policy;
  /** Files and folders of transcripts. With none, and no `range`, the project's own are found. */
  paths: readonly string[];
  range?: string;
  /** Epoch milliseconds. */
  since?: number;
  /** Only the sessions whose id starts with this. */
  only?: string;
  keepText?: boolean;
  onProgress?(message: string): void;
}

function isWanted(id: string, only: string | undefined): boolean {
  // "s.jsonl:1" must not also give "s.jsonl:12".
  return only === undefined || (/:\d+$/.test(only) ? id === only : id.startsWith(only));
}

/** Replays one session at a time, and keeps only what the report needs of each. */
class SessionReplayer {
  readonly sessions: ReplayedSession[] = [];
  readonly cost: CostMeter;
  private readonly repeats = new Repeats();

  constructor(private readonly query: ReplayQuery) {
    this.cost = new CostMeter(query.policy, Date.now());
  }

  add({ id, host, source, project, turns }: RecordedSession, mayRepeat: boolean): void {
    const { workspace, policy, base, since = 0, only, keepText } = this.query;
    if (!isWanted(id, only)) return;
    const counted = turns.map((turn) => {
      if (!turn.undated && turn.at < since) return undefined;
      return mayRepeat ? this.repeats.newPartOf(turn) : turn;
    });
    if (!counted.some(Boolean)) return;
    const played = turns.map((turn, index) => counted[index] ?? turn);
    const options = {
      policy,
      locate: locatorFor(workspace, project),
      surroundings: surroundingsFor(workspace, project),
      keepText,
    };
    const underBase = base && replayTurns({ ...options, policy: base }, played);
    const pairs = replayTurns(options, played).flatMap((turn, index) => {
      const [recorded, before] = [counted[index], underBase?.[index]];
      if (before)
        turn.base = { tier: before.tier, questions: before.questions, denials: before.denials, gates: before.gates };
      return recorded ? [[recorded, turn] as const] : [];
    });
    this.cost.addSession(pairs);
    this.sessions.push({ id, host, source, turns: pairs.map(([, turn]) => turn) });
  }
}

/** What the policy would have done in recorded sessions and commits. It only reads. */
export async function replay(query: ReplayQuery): Promise<Replay> {
  const { workspace, paths, range, since, only, onProgress } = query;
  const damaged: Problem[] = [];
  const onDamage = (problem: Problem): void => void damaged.push(problem);
  const sourceQuery = { formats: await loadTranscriptFormats(), since, onDamage };
  onProgress?.('Looking for transcripts');
  const found =
    paths.length === 0 && range === undefined ? await findSessions(workspace.project, sourceQuery) : undefined;
  const files: SessionFiles[] = found?.sessions ?? (await sessionsAt(paths, sourceQuery));

  const replayer = new SessionReplayer(query);
  let skippedRows = 0;
  for (const [index, file] of files.entries()) {
    if (file.host && !isWanted(file.id, only)) continue;
    const onSession = (session: RecordedSession): void => {
      replayer.add(session, file.host !== undefined);
      onProgress?.(`Replayed ${replayer.sessions.length} sessions, file ${index + 1} of ${files.length}`);
    };
    await readSessions(file, { onSession, onDamage, onSkippedRow: () => skippedRows++ });
  }
  const { sessions } = replayer;
  return {
    version: 1,
    sessions,
    commits: range === undefined ? [] : await replayCommits(range, query),
    totals: { ...totalsOf(sessions.flatMap(({ turns }) => turns)), cost: replayer.cost.estimate(), skippedRows },
    stoppedActions: findStoppedActions(sessions),
    unreviewed: findUnreviewed(sessions),
    ...(query.base && { changes: findChanges(sessions) }),
    files: files.length,
    searched: found?.places,
    damaged,
  };
}
