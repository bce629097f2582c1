/**
 * Marks Tiergate's own words in a user turn. The gateway would otherwise grade a tier's rules or a role's prompt as
 * the user's request, and send the lightest task to the slow gear as T3. The text may quote a check's output, so the
 * tag is not `system-reminder`, which models trust more than the user, and either tag inside it is escaped.
 */
export function aside(text: string): string {
  return `<INSTRUCTIONS>\n${text.replace(/<(?=\s*(?:\/\s*)?(?:INSTRUCTIONS|system-reminder)\b)/gi, '&lt;')}\n</INSTRUCTIONS>`;
}
