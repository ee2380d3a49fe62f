declare module 'pgpass' {
  import type { ClientConfig } from 'pg';

  export default function pgpass(server: ClientConfig, done: (password: string | undefined) => void): void;
}
