// How the replies of service modules get back to the leader, since a spout cannot be sent a tuple.
import type { Connection } from './connection.js';

export async function putReplies(
  connection: Connection,
  replies: ReadonlyMap<string, string>,
): Promise<void> {
  await connection.query(
    'INSERT INTO klaim_replies SELECT * FROM unnest($1::text[], $2::text[]) ON CONFLICT DO NOTHING',
    [...replies.keys()],
    [...replies.values()],
  );
}

export async function hasReply(connection: Connection, call: string): Promise<boolean> {
  return (await connection.query('SELECT FROM klaim_replies WHERE call = $1', call)).length > 0;
}

export async function takeReplies(
  connection: Connection,
  calls: readonly string[],
): Promise<Map<string, string>> {
  const rows = await connection.query<{ call: string; reply: string }>(
    'DELETE FROM klaim_replies WHERE call = ANY($1) RETURNING call, reply',
    calls,
  );
  return new Map(rows.map(({ call, reply }) => [call, reply]));
}

export async function dropReplies(connection: Connection): Promise<void> {
  await connection.query('DELETE FROM klaim_replies');
}
