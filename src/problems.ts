export interface Position {
  file: string;
  line?: number;
  column?: number;
}

export interface Problem extends Partial<Position> {
  cause: string;
  remedy?: string;
}

/** The command could not run: usage, or unreadable or invalid input. Shown without a stack trace; exit code 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[]) {
    const list = [problems].flat();
    super(list.map(formatProblem).join('\n'));
    this.problems = list;
  }
}

export function formatProblem({ file, line, column, cause, remedy }: Problem): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(':');
  return `${place && `${place}: `}${cause}${remedy ? `\n  ${remedy}` : ''}`;
}
