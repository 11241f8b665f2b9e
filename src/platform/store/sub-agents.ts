import { sql as raw } from 'kysely';

/** For a row of `traces`, what `isSubAgent` says. Inside a JSON text a quote is escaped, so only the key can match. */
export const isSubAgentRow = raw<boolean>`(traces.head like '%"parent":"%')`;

export const isRunRow = raw<boolean>`(not ${isSubAgentRow})`;
