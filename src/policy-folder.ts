/** Where `init` puts a policy, and where local state lies under the built-in one. */
export const POLICY_FOLDER = '.tiergate';
