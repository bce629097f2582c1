/**
 * Pi and DSH send the guard's messages to the model as user turns. The tag keeps the gateway from grading them as the
 * user's words, which would make every guarded task T3.
 */
export function aside(text: string): string {
  return `<system-reminder>\n${text}\n</system-reminder>`;
}
