import { ConfigurationTarget, window, workspace, type Uri } from 'vscode';
import { hasPassword } from '../options/database.js';

const SECTION = 'klaim.storm';
const QUESTIONS = {
  nimbus: {
    title: 'Nimbus of the Storm cluster',
    placeHolder: 'HOST or HOST:PORT, or several with commas between',
  },
  database: {
    title: 'PostgreSQL database for the run',
    placeHolder: 'postgres://user@host/database',
    prompt: 'This goes into your settings, so leave the password to PGPASSWORD or ~/.pgpass.',
    validateInput: (url: string) => (hasPassword(url) ? 'Leave out the password.' : undefined),
  },
};

/** Asked for once, and kept in the user's settings. */
export async function setting(key: keyof typeof QUESTIONS, program: Uri): Promise<string | undefined> {
  const settings = workspace.getConfiguration(SECTION, program);
  const known = settings.get<string>(key);
  if (known) return known;
  const answer = await window.showInputBox({ ...QUESTIONS[key], ignoreFocusOut: true });
  if (answer) await settings.update(key, answer, ConfigurationTarget.Global);
  return answer;
}

export function workersFor(program: Uri): number {
  return workspace.getConfiguration(SECTION, program).get<number>('workers', 1);
}
