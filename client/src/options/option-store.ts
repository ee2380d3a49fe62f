import { randomUUID } from 'node:crypto';
import { EventEmitter, Uri, type ExtensionContext, type Memento } from 'vscode';
import { isPostgresUrl } from '../../../server/src/model/protocol.js';
import { hasPassword, withoutPassword } from './database.js';
import { keyOf, type Option, type Values } from './option.js';

const PREFIX = 'options ';

interface Entry {
  readonly values: Values;
  /** The keys of those that answer a question, and so give way to a launch configuration. */
  readonly answered?: readonly string[];
  /** If the database's URL has a password: the key of the whole URL in the secret storage. */
  readonly secret?: string;
}

/** Remembers the options that the user has set for each program. */
export class OptionStore {
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly storage: Pick<ExtensionContext, 'globalState' | 'workspaceState' | 'secrets'>,
  ) {}

  /** Those that have options. */
  programs(): Uri[] {
    return [...this.storage.globalState.keys(), ...this.storage.workspaceState.keys()]
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => Uri.parse(key.slice(PREFIX.length)));
  }

  /** Fit to be shown: the database has no password. */
  values(program: Uri): Values {
    return this.read(program).values;
  }

  isAnswer(program: Uri, option: Option): boolean {
    return this.read(program).answered?.includes(keyOf(option)) ?? false;
  }

  hasPassword(program: Uri): boolean {
    return this.read(program).secret !== undefined;
  }

  async valuesWithPassword(program: Uri): Promise<Values> {
    const { values, secret } = this.read(program);
    const db = secret && (await this.storage.secrets.get(secret));
    return db ? { ...values, db } : values;
  }

  /** Without a value, resets the option. */
  async set(program: Uri, option: Option, value: string | undefined, isAnswer = false): Promise<void> {
    let { secret } = this.read(program);
    let plain = value;
    if (option.kind === 'db') {
      if (secret) await this.storage.secrets.delete(secret);
      secret = undefined;
      if (value && isPostgresUrl(value) && hasPassword(value)) {
        plain = withoutPassword(value);
        secret = randomUUID();
        await this.storage.secrets.store(secret, value);
      }
    }
    const values = { ...this.values(program) };
    if (plain === undefined) delete values[keyOf(option)];
    else values[keyOf(option)] = plain;
    const others = (this.read(program).answered ?? []).filter((key) => key !== keyOf(option));
    await this.write(program, { values, secret, answered: isAnswer ? [...others, keyOf(option)] : others });
  }

  async reset(program: Uri): Promise<void> {
    const { secret } = this.read(program);
    await this.write(program, { values: {} });
    if (secret) await this.storage.secrets.delete(secret);
  }

  /** Hands the options to another program, in place of its own. */
  async move(from: Uri, to: Uri): Promise<void> {
    const entry = this.read(from);
    await Promise.all([this.write(from, { values: {} }), this.reset(to), this.write(to, entry)]);
  }

  private read(program: Uri): Entry {
    return this.mementoOf(program).get<Entry>(PREFIX + program.toString(), { values: {} });
  }

  private async write(program: Uri, entry: Entry): Promise<void> {
    const isEmpty = Object.keys(entry.values).length === 0;
    await this.mementoOf(program).update(PREFIX + program.toString(), isEmpty ? undefined : entry);
    this.changes.fire();
  }

  /** A file is the same in every window, also in one without a folder. `Untitled-1` is not. */
  private mementoOf(program: Uri): Memento {
    return program.scheme === 'untitled' ? this.storage.workspaceState : this.storage.globalState;
  }
}
