/** What the earlier parts of a line have set. */
export interface Known {
  folder: string;
  /** A subshell's variables inherit from those of its shell, so that starting one copies nothing. */
  variables: Record<string, string | undefined>;
}
