import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type GitOptions, git } from '../git.js';
import { splitRecords } from './names.js';

/** Runs git in one repository. */
export class GitRepository {
  private readonly answers = new Map<string, string>();

  constructor(
    readonly folder: string,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  /** A repository of Tiergate's own, which only its user can read. It is made if it is not there. */
  static bare(folder: string, objectFormat = 'sha1'): GitRepository {
    const repository = new GitRepository(folder, { GIT_DIR: folder, GIT_DEFAULT_REF_FORMAT: 'files' });
    if (existsSync(join(folder, 'objects'))) return repository;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    repository.run(['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`]);
    return repository;
  }

  /** The same, reading the objects of `lender` besides its own. It never writes there. */
  static borrowing(folder: string, lender: GitRepository): GitRepository {
    const repository = GitRepository.bare(folder, lender.objectFormat());
    writeFileSync(join(folder, 'objects/info/alternates'), `${lender.gitPaths('objects')[0]}\n`);
    return repository;
  }

  run(args: readonly string[], options: GitOptions = {}): Buffer {
    return git(this.folder, args, { ...options, env: { ...process.env, ...this.env, ...options.env } });
  }

  text(args: readonly string[], options?: GitOptions): string {
    return this.run(args, options).toString().replace(/\n$/, '');
  }

  lines(args: readonly string[], options?: GitOptions): string[] {
    return this.text(args, options).split('\n').filter(Boolean);
  }

  /** `args` must hold `-z`. */
  records(args: readonly string[], options?: GitOptions): string[] {
    return splitRecords(this.run(args, options));
  }

  /** The commit that is checked out, unless there is none yet. */
  head(): string | undefined {
    return this.lines(['rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--'])[0];
  }

  objectFormat(): string {
    return this.lastingFact('--show-object-format');
  }

  /** Where git keeps these files of its own. */
  gitPaths(...names: string[]): string[] {
    return this.lastingFact(...names.flatMap((name) => ['--git-path', name])).split('\n');
  }

  /** What `git rev-parse` says of the repository's layout. It cannot change, so it is asked once. */
  lastingFact(...options: string[]): string {
    const key = options.join('\0');
    const answer = this.answers.get(key) ?? this.text(['rev-parse', '--path-format=absolute', ...options]);
    this.answers.set(key, answer);
    return answer;
  }

  deleteRefs(refs: readonly string[]): void {
    if (refs.length > 0) this.run(['update-ref', '--stdin'], { input: refs.map((ref) => `delete ${ref}\n`).join('') });
  }
}

export function withTemporaryFolder<Value>(work: (folder: string) => Value): Value {
  const folder = mkdtempSync(join(tmpdir(), 'tiergate-'));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
