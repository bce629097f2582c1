export const DEFAULT_PORT = 8484;

/** Takes a host name as a URL or `--host` gives it. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}
