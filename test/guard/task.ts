import { judgeCall } from '../../src/actions/judge.js';
import { parseReport } from '../../src/gates/report.js';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { decide } from '../../src/guard/guard.js';

export const LIGHT = 'fix the typo in the README';
export const FEATURE = 'refactor the cart module';
export const HEAVY = 'deploy the billing service to production';
export const MIGRATION = 'db/migrations/0042_drop.sql';

/** A session with the pure guard. Each action gives `deny`, `ask` or `none`. */
export function session(prompt, overrides = {}) {
  let serial = 0;
  const self = {
    task: undefined,
    last: undefined,
    call: undefined,
    facts: [],
    situation: {
      policy: BUILTIN_POLICY,
      policyHash: 'one',
      now: 0,
      canAsk: true,
      watch: false,
      gatesRunBy: 'lead',
      actionsOf: (call) => judgeCall(self.situation.policy.grading, call),
      locate: (path) => (path.startsWith('/tmp/') ? [] : [{ path, own: path.startsWith('.tiergate/') }]),
      howToRun: (gate) => `Run the ${gate}.`,
      ...overrides,
    },
    send(event) {
      self.call = `call-${++serial}`;
      const fresh = { id: `task-${serial}`, request: 'request' };
      self.last = decide({ ...self.situation, fresh }, self.task, { call: self.call, ...event });
      self.task = self.last.task;
      self.facts.push(...self.last.facts);
      return self.last.objection?.answer ?? 'none';
    },
    prompt: (text, from = 'person') => self.send({ kind: 'prompt', text, from }),
    write: (path, by) => self.send({ kind: 'write', paths: [path], by }),
    run: (command, by) => self.send({ kind: 'command', command, by }),
    spawn: (role, more = {}) => self.send({ kind: 'spawn', members: [{ role, ...more }] }),
    ran: (call, more = {}) => self.send({ kind: 'ran', call, ...more }),
    report: (id, role, text, more = {}) =>
      self.send({ kind: 'report', by: { id, role }, report: parseReport(text), ...more }),
    round(role, text) {
      const answer = self.spawn(role);
      if (answer === 'none') self.report(self.call, role, text);
      return answer;
    },
    finish: (more = {}) => self.send({ kind: 'finish', ...more }),
    answer: (answer) => self.send({ kind: 'answer', answer, via: 'terminal', shown: self.task }),
  };
  if (prompt) self.prompt(prompt);
  return self;
}
